"""One version of one file."""

from __future__ import annotations

import hashlib
from functools import cached_property
from pathlib import Path

from msls.syntax.parser import ParsedModule
from msls.text.lines import LineIndex


def digest_of(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()


class Source:
    def __init__(self, path: Path, text: str, encoding: str = "utf-8") -> None:
        self.path = path
        self.text = text
        self.encoding = encoding

    @cached_property
    def digest(self) -> str:
        return digest_of(self.text)

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text)

    @cached_property
    def module(self) -> ParsedModule:
        return ParsedModule(self.text)
