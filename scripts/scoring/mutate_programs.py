"""Makes mutants of whole programs that other people wrote, and runs them.

    PYTHON_WITH_MINDSPORE scripts/scoring/mutate_programs.py SOURCES OUT

It takes each script under SOURCES that acts at its top level and imports only MindSpore, NumPy and
harmless parts of the standard library. That is no sandbox: read them first. They are other
people's text, so keep OUT outside the repository.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from mutants import MutantFolder, mutator_options

_HARMLESS = set(
    "__future__ abc argparse collections copy dataclasses enum functools itertools math mindspore "
    "numbers numpy operator random time typing warnings".split()
)
_NOT_RUN = re.compile(r"communication|\bopen\(|\binput\(|\beval\(\w|\bexec\(|download|[Pp]rofiler")
_DEVICE = re.compile(r"""(["'])(Ascend|GPU)\1""")


def is_program(tree: ast.Module) -> bool:
    imported: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported.add("." if node.level else (node.module or "").partition(".")[0])
    acts = any(
        isinstance(node, (ast.If, ast.For))
        or (isinstance(node, ast.Expr) and ast.unparse(node).startswith(("print(", "main(")))
        for node in tree.body
    )
    return acts and "mindspore" in imported and imported <= _HARMLESS


def programs(sources: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(sources.rglob("*.py")):
        try:
            source = path.read_text(encoding="utf-8-sig")
            if is_program(ast.parse(source)) and not _NOT_RUN.search(source):
                name = re.sub(r"[\W_]+", "-", str(path.relative_to(sources).with_suffix("")))
                yield name[-80:], _DEVICE.sub('"CPU"', source)
        except (SyntaxError, ValueError):
            continue


def main() -> None:
    parser = mutator_options(__doc__, mutants=4)
    parser.add_argument("sources", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    folder = MutantFolder(options.out, options.seed, options.mutants)
    for name, source in programs(options.sources):
        folder.add(name, source, only_lines_run=True)


if __name__ == "__main__":
    main()
