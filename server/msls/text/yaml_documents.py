"""YAML as users' programs read it, by PyYAML's safe loader, within limits."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import yaml

from msls.text.data import MAX_CHARACTERS, MAX_DEPTH, Datum

_TAG = "tag:yaml.org,2002:"
_SEQUENCES = {f"{_TAG}seq": list, f"{_TAG}python/tuple": tuple}
# An alias counts as all that it stands for, so a small file cannot unfold into a huge one.
MAX_NODES = 20_000


class _LimitedLoader(yaml.SafeLoader):
    """Not libyaml's loader, which has no place to count and crashes on deep nesting."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = self._nodes = 0
        self._sizes: dict[yaml.Node, int] = {}
        self._made: dict[yaml.Node, Datum] = {}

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

    def construct_document(self, node: yaml.Node) -> Datum:
        if node not in self._made:
            data = self._data_of(node)
            self._made[node] = Datum(data, node.start_mark.index, node.end_mark.index)
        return self._made[node]

    def _data_of(self, node: yaml.Node) -> object:
        if isinstance(node, yaml.SequenceNode):
            kind = _SEQUENCES.get(node.tag)
            return kind and kind(map(self.construct_document, node.value))
        if not isinstance(node, yaml.MappingNode):
            return self.construct_object(node, deep=True)
        self.flatten_mapping(node)
        pairs = [tuple(map(self.construct_document, pair)) for pair in node.value]
        return {pair[0].data: pair for pair in pairs} if node.tag == f"{_TAG}map" else None


# A tag such as `!include` costs only its own value.
_LimitedLoader.add_multi_constructor("", lambda *_: None)


@lru_cache(maxsize=32)
def yaml_documents(text: str) -> tuple[Datum, ...] | None:
    """None if the text is not valid, or is past a limit. The result is shared: do not change it."""
    if len(text) > MAX_CHARACTERS:
        return None
    try:
        return tuple(yaml.load_all(text, _LimitedLoader))
    except Exception:  # `!!bool maybe` raises KeyError, `2024-13-01` ValueError, and so on.
        return None
