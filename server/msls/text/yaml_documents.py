"""YAML as users' programs read it, by PyYAML's safe loader, within limits."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import yaml

MAX_CHARACTERS = 100_000
MAX_DEPTH = 32
# An alias counts as all that it stands for, so a small file cannot unfold into a huge one.
MAX_NODES = 20_000


class _LimitedLoader(yaml.SafeLoader):
    """Not libyaml's loader, which has no place to count and crashes on deep nesting."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = self._nodes = 0
        self._sizes: dict[yaml.Node, int] = {}

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        before, is_alias = self._nodes, self.check_event(yaml.AliasEvent)
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise yaml.YAMLError("nested too deeply")
        node = super().compose_node(parent, index)
        self._depth -= 1
        # A node that has no size yet holds its own alias, and so has no end.
        self._nodes += self._sizes.get(node, MAX_NODES + 1) if is_alias else 1
        if self._nodes > MAX_NODES:
            raise yaml.YAMLError("too many values")
        self._sizes[node] = self._nodes - before
        return node


# A tag such as `!include` or `!!python/tuple` costs only its own value.
_LimitedLoader.add_multi_constructor("", lambda *_: None)


@lru_cache(maxsize=32)
def yaml_documents(text: str) -> tuple[object, ...] | None:
    """None if the text is not valid, or is past a limit. The result is shared: do not change it."""
    if len(text) > MAX_CHARACTERS:
        return None
    try:
        return tuple(yaml.load_all(text, _LimitedLoader))
    except Exception:  # `!!bool maybe` raises KeyError, `2024-13-01` ValueError, and so on.
        return None
