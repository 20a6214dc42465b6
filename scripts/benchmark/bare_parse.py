"""The yardstick: libcst parses each Python file and each code cell under this folder."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import libcst

_IPYTHON_LINE = re.compile(r"(?m)^([ \t]*)[%!].*")


def programs(folder: Path) -> Iterator[bytes | str]:
    for path in (*folder.rglob("*.py"), *folder.rglob("*.ipynb")):
        yield from programs_in(path)


def programs_in(path: Path) -> Iterator[bytes | str]:
    if path.suffix == ".py":
        yield path.read_bytes()
        return
    with suppress(ValueError, KeyError):
        for cell in json.loads(path.read_bytes())["cells"]:
            if cell["cell_type"] == "code":
                yield _IPYTHON_LINE.sub(r"\1pass", "".join(cell["source"]))


if __name__ == "__main__":
    for program in programs(Path()):
        with suppress(libcst.ParserSyntaxError, SyntaxError, UnicodeError):
            libcst.parse_module(program)
