"""The nested `key: scalar` lines of a YAML file. All else in it is left out.

It reads no tags, anchors or aliases, so a project's file can do nothing but give values.
"""

from __future__ import annotations

import json
import re
from typing import Any

_ENTRY = re.compile(r"""( *)(-? ?)([\w.-]+) *:(?: +("[^"]*"|'[^']*'|[^#]*?))? *(?: #.*)?""")


def parse_simple_yaml(text: str) -> dict[str, Any]:
    """Only the first document counts."""
    root: dict[str, Any] = {}
    open_maps = [(-1, root)]
    for line in text.splitlines():
        if line.startswith("---") and root:
            break
        entry = _ENTRY.fullmatch(line.rstrip()) if len(line) < 1000 else None
        if entry is None:
            continue
        indent = len(entry[1])
        while indent <= open_maps[-1][0]:
            open_maps.pop()
        inner: dict[str, Any] = {}
        # The keys of a list's item, or of a block of text, go to a map that nothing holds.
        if not entry[2]:
            open_maps[-1][1][entry[3]] = _scalar(entry[4]) if entry[4] else inner
        open_maps.append((indent, inner))
    return root


def _scalar(text: str) -> object:
    if text[0] in "\"'":
        return text[1:-1] if text[-1] == text[0] and "\\" not in text else None
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(r"-?(?:0|[1-9]\d{0,17})(?:\.\d+)?", text):
        return json.loads(text)
    is_word = re.fullmatch(r"[A-Za-z_][\w./-]*", text)
    return text if is_word and text.lower() not in ("null", "yes", "no", "on", "off") else None
