"""What is typed in the benchmarks of the server."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

CONSTRUCT = re.compile(r"(?ms)^( *)def construct\(.*?:[ ]*\n")


def typed_into(text: str, method: int, number: int) -> Iterator[str]:
    """The text after each key of a new statement, at the top of one of its `construct` methods."""
    header = list(CONSTRUCT.finditer(text))[method]
    head, tail = f"{text[: header.end()]}{header[1]}    ", f"\n{text[header.end() :]}"
    statement = f"probe{number} = ops.add(first, second) * {number}"
    return (head + typed + tail for typed in itertools.accumulate(statement))
