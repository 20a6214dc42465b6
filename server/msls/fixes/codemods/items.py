"""Transforms of the items of a call, a signature or a display."""

from __future__ import annotations

from typing import Any

import libcst as cst

from msls.fixes.codemods.comma_list import CommaList


def in_parentheses(node: cst.BaseExpression, pairs: int = 1) -> cst.BaseExpression:
    return node.with_changes(lpar=[cst.LeftParen()] * pairs, rpar=[cst.RightParen()] * pairs)


def insert_items(owner: Any, position: int, text: str) -> Any:
    """`text` is one item or several, as they are written."""
    listed = CommaList(owner)
    if isinstance(owner, cst.Call):
        for entry in listed.entries:
            value = entry.node.value
            # Only as the sole argument can a generator do without parentheses.
            if isinstance(value, cst.GeneratorExp) and not value.lpar:
                entry.node = entry.node.with_changes(value=in_parentheses(value))
    listed.insert(position, _parsed_items(owner, text))
    return listed.rebuilt()


def _parsed_items(owner: cst.CSTNode, text: str) -> list[Any]:
    is_signature = isinstance(owner, (cst.FunctionDef, cst.Lambda))
    written = "f({})" if isinstance(owner, cst.Call) else "lambda {}: 0" if is_signature else "[{}]"
    return [entry.node for entry in CommaList(cst.parse_expression(written.format(text))).entries]


def remove_items(owner: Any, *positions: int) -> Any:
    listed = CommaList(owner)
    for position in sorted(positions, reverse=True):
        listed.remove(position)
    return listed.rebuilt()


def reorder_items(owner: Any, *order: int) -> Any:
    listed = CommaList(owner)
    listed.move(range(len(order)), order)
    return listed.rebuilt()


def drop_keywords(call: cst.Call) -> cst.Call:
    bare = (each.with_changes(keyword=None, equal=cst.MaybeSentinel.DEFAULT) for each in call.args)
    return call.with_changes(args=list(bare))


def set_parameters(function: Any, old: str, new: str) -> Any:
    """Both are names with spaces between. One that stays keeps its annotation and comment."""
    listed, were, names = CommaList(function), old.split(), new.split()

    def place(name: str) -> int:
        nodes = (entry.node for entry in listed.entries)
        return [isinstance(n, cst.Param) and n.name.value for n in nodes].index(name)

    following = place(were[0])
    sources = [place(name) for name in names if name in were]
    listed.move(sorted(sources), sources)
    for name in names:
        if name not in were:
            listed.insert(following, [cst.Param(cst.Name(name))])
        following = place(name) + 1
    for name in were:
        if name not in names:
            listed.remove(place(name))
    return listed.rebuilt()


TRANSFORMS = (
    insert_items,
    remove_items,
    reorder_items,
    drop_keywords,
    set_parameters,
)
