"""Finds spans by stepping through the source beside libcst's nodes.

libcst's own position provider costs several times the parse.
"""

from __future__ import annotations

import re

# No token that starts a node starts with a comma or `=`, so those need not be stepped over.
GAP_START = frozenset(" \t\f\r\n\\#,=")
match_gap = re.compile(r"[ \t\f\r\n\\,=]*(?:#[^\r\n]*[ \t\f\r\n\\,=]*)*").match
_COMMENT = re.compile(r"#[^\r\n]*")


class Cursor:
    """`text[position:]` must hold the tokens of the nodes that are lowered, in order."""

    def __init__(self, text: str, position: int) -> None:
        self.text = text
        self.position = position

    def next_token(self) -> int:
        return match_gap(self.text, self.position).end()  # type: ignore[union-attr]

    def take(self, token: str) -> int:
        """Step over `token`, and any other punctuation before it. Gives its start."""
        text, position = self.text, self.position
        start = text.index(token, position)
        while start > position and "#" in text[position:start]:
            position = _COMMENT.search(text, position).end()  # type: ignore[union-attr]
            start = text.index(token, position)
        self.position = start + len(token)
        return start

    def maybe(self, token: str) -> bool:
        start = self.next_token()
        if self.text.startswith(token, start):
            self.position = start + len(token)
            return True
        return False
