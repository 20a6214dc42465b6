"""Whether networks of mindspore-ai/models give on 2.10, once fixed, what they gave on 2.0.

    python scripts/scoring/compare_upgraded.py MODELS PYTHON_2_0 PYTHON_2_10 [PROJECT...]

It runs the projects' code, so give it no network (`unshare -n`).
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_PICTURE, _MASK = [1, 3, 64, 64], [1, 1, 64, 64]
# The project, the module of its network, how to make that, and the shapes of its inputs.
NETWORKS = (
    ("official/cv/Unet", "src.unet_nested.unet_model", "NestedUNet(3, 2, 4, False)", [_PICTURE]),
    ("research/cv/fastscnn", "src.fast_scnn", "FastSCNN(2)", [[1, 3, 768, 768]]),
    (
        "research/cv/DDRNet",
        "src.models.ddrnet23",
        "DualResNet(BasicBlock, [2] * 4, 10, 8, 64, 64)",
        [_PICTURE],
    ),
    (
        "official/cv/DeepLabV3P",
        "src.deeplab_v3plus",
        "DeepLabV3Plus('eval', 5, freeze_bn=True)",
        [_PICTURE],
    ),
    ("research/cv/FCANet", "src.model.fcanet", "FCANet(64)", [_PICTURE, _MASK, _MASK, _MASK]),
)
_TOLERANCE = 1e-4


def numbers(value: Any) -> Iterator[float]:
    if isinstance(value, list):
        for item in value:
            yield from numbers(item)
    else:
        yield value


def outputs(python: str, folder: Path, *network: str) -> dict[str, list[float]]:
    saved, script = (
        folder / "outputs.json",
        Path(__file__).resolve().with_name("upgraded_network.py"),
    )
    subprocess.run([python, script, *network, saved], cwd=folder, check=True, timeout=1800)
    return {key: list(numbers(each)) for key, each in json.loads(saved.read_text()).items()}


def main() -> None:
    corpus, old_python, new_python, *wanted = sys.argv[1:]
    for project, module, expression, shapes in NETWORKS:
        if wanted and Path(project).name not in wanted:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            folder, network = Path(scratch), (module, expression, json.dumps(shapes))
            shutil.copytree(
                Path(corpus, project, "src"), folder / "src", copy_function=shutil.copyfile
            )
            before = outputs(old_python, folder, *network)
            step = ("--upgrade-from", "2.0", "--mindspore-version", "2.10", "--select", "MS701")
            command = [sys.executable, "-m", "msls", "--check", "--fix", "--jobs", "1", *step]
            fixed = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            after = outputs(new_python, folder, *network)
        print(project, "-", fixed.stdout.splitlines()[-2])
        assert {k: len(v) for k, v in before.items()} == {k: len(v) for k, v in after.items()}
        for key, old in before.items():
            scale = max(map(abs, old))
            error = max(abs(a - b) for a, b in zip(old, after[key])) / scale
            verdict = "equal" if error < _TOLERANCE else "DIFFERENT"
            print(f"  {key}: {verdict}, {error:.1e} of the largest value, {scale:.3g}", flush=True)


if __name__ == "__main__":
    main()
