"""Scores `msls --shapes` against layer shapes that record_layers.py took from real runs.

    pip install --no-deps --no-compile --target /tmp/corpus/mindcv mindcv==0.3.0
    python scripts/scoring/score_layers.py /tmp/corpus/mindcv tests/data/layers.json

The figure is the mean, over networks, of the share of layers whose shape is fully known and right.
A shape that contradicts the real one is wrong, and gives exit status 1.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from statistics import mean

from asking import ask, scorer_options


def inferred_shapes(msls: str | None, folder: Path, target: str) -> dict[str, list[object] | None]:
    location, dims = target.split("@")
    answer = ask(msls, folder, "--shapes", location, "--input", dims, "--mindspore-version", "2.10")
    return {layer["name"]: layer["output"] for layer in answer["layers"]}


def contradicts(inferred: list[object] | None, real: list[int]) -> bool:
    return inferred is not None and (
        len(inferred) != len(real)
        or any(isinstance(dim, int) and dim != size for dim, size in zip(inferred, real))
    )


def main() -> int:
    parser = scorer_options(__doc__)
    parser.add_argument("shapes", type=Path, help="its targets are relative to the folder")
    options = parser.parse_args()
    shares, wrong = [], 0
    for target, real in json.loads(options.shapes.read_bytes()).items():
        inferred = inferred_shapes(options.msls, options.folder, target)
        right = sum(inferred.get(name) == shape for name, shape in real.items())
        bad = [name for name, shape in real.items() if contradicts(inferred.get(name), shape)]
        shares.append(right / len(real))
        wrong += len(bad)
        if right < len(real):
            print(f"{target}: {right}/{len(real)} right, {len(bad)} wrong", *bad[:1])
    print(f"{mean(shares):.1%} of layers right over {len(shares)} networks, {wrong} wrong")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
