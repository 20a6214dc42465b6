"""Makes mutants of the examples in the installed MindSpore's docstrings, and runs them.

    PYTHON_WITH_MINDSPORE scripts/scoring/mutate_examples.py OUT --names tests/data/common-api.txt

It takes five to ten minutes. The examples are MindSpore's text: keep OUT outside the repository.
"""

from __future__ import annotations

import ast
import doctest
import importlib
import random
import re
from collections.abc import Iterator
from pathlib import Path

from mutants import MutantFolder, mutator_options

_NAMESPACES = (
    "mindspore mindspore.nn mindspore.ops mindspore.mint mindspore.mint.nn "
    "mindspore.mint.nn.functional mindspore.numpy mindspore.train mindspore.amp "
    "mindspore.common.initializer mindspore.dataset mindspore.dataset.vision "
    "mindspore.dataset.transforms"
).split()
# Such an example needs a cluster, a download or files that are not there.
_NOT_RUN = re.compile(
    r"communication|distributed|\binit\(\)|set_device|device_target|http|download|/path/to|"
    r"[Pp]rofiler|subprocess|socket|create_dataset|LeNet5|num_parallel_workers|multiprocessing"
)


def examples() -> Iterator[tuple[str, str]]:
    mindspore = importlib.import_module("mindspore")

    owners: list[tuple[str, object]] = [
        (name, importlib.import_module(name)) for name in _NAMESPACES
    ]
    owners += [("mindspore.Tensor", mindspore.Tensor), ("mindspore.nn.Cell", mindspore.nn.Cell)]
    owners += [("mindspore.dataset.Dataset", mindspore.dataset.Dataset)]
    seen = set()
    for prefix, owner in owners:
        for name in sorted(dir(owner)):
            text = getattr(getattr(owner, name, None), "__doc__", None)
            if name.startswith("_") or not isinstance(text, str):
                continue
            try:
                source = "".join(e.source for e in doctest.DocTestParser().get_examples(text))
                source = ast.unparse(ast.parse(source)) + "\n"
            except (ValueError, SyntaxError):
                continue
            if f"{name}(" in source and source not in seen and not _NOT_RUN.search(source):
                seen.add(source)
                yield f"{prefix}.{name}".removeprefix("mindspore."), source


def main() -> None:
    parser = mutator_options(__doc__, mutants=3)
    parser.add_argument("out", type=Path)
    parser.add_argument("--examples", type=int, default=400, help="at most so many")
    parser.add_argument("--names", type=Path, help="only these APIs, one a line, such as nn.Dense")
    options = parser.parse_args()
    wanted = options.names and set(options.names.read_text("utf-8").split())
    chosen = [(api, source) for api, source in examples() if wanted is None or api in wanted]
    random.Random(options.seed).shuffle(chosen)
    folder = MutantFolder(options.out, options.seed, options.mutants)
    for api, source in chosen[: options.examples]:
        folder.add(api, source)


if __name__ == "__main__":
    main()
