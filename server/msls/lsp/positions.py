"""Offsets, which count code points, to the client's positions and back."""

from __future__ import annotations

from lsprotocol import types

from msls.text.lines import LineIndex

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """Of one text. pygls's own conversion also ends a line at a form feed, so it is not used."""

    def __init__(self, text: str, encoding: str) -> None:
        self._lines = LineIndex(text)
        self._codec, self._unit = _CODECS[encoding]

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit

    def position(self, offset: int) -> types.Position:
        line, column = self._lines.position(max(0, min(offset, len(self._lines.text))))
        return types.Position(line, self._units(self._lines.line(line)[:column]))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line or of the text means that end."""
        if position.line >= len(self._lines.starts):
            return len(self._lines.text)
        line = self._lines.line(position.line)
        column = position.character
        if not line.isascii():
            column = units = 0
            while column < len(line) and units < position.character:
                units += self._units(line[column])
                column += 1
        return self._lines.offset(position.line, column)
