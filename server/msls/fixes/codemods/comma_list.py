"""Arguments, parameters and elements as one kind of list, which keeps its layout and comments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import libcst as cst

_NOTHING, _SPACE = cst.SimpleWhitespace(""), cst.SimpleWhitespace(" ")
_OPENING: dict[type, str] = {
    cst.Call: "whitespace_before_args",
    cst.FunctionDef: "whitespace_before_params",
    cst.Lambda: "whitespace_after_lambda",
}
_AFTER: dict[type, str] = {
    cst.Arg: "whitespace_after_arg",
    cst.Param: "whitespace_after_param",
    cst.ParamSlash: "whitespace_after",
}
_BRACKETS: dict[type, tuple[str, str]] = {
    cst.List: ("lbracket", "rbracket"),
    cst.Set: ("lbrace", "rbrace"),
}


@dataclass
class Entry:
    """`space` is all between the item, or its comma, and what follows."""

    node: Any
    comma: cst.Comma | None
    space: Any


class CommaList:
    """The items of a call, a function, a lambda, a list, a set or a tuple in parentheses."""

    def __init__(self, owner: Any) -> None:
        self._owner = owner
        if type(owner) in _OPENING:
            self.opening = getattr(owner, _OPENING[type(owner)])
            nodes = owner.args if isinstance(owner, cst.Call) else _flattened(owner.params)
            self.entries = [_entry(node) for node in nodes]
        else:
            left, right = brackets_of(owner)
            self.opening = left.whitespace_after
            self.entries = [_entry(node) for node in owner.elements]
            if self.entries and not right.whitespace_before.empty:
                self.entries[-1].space = right.whitespace_before

    @property
    def has_comments(self) -> bool:
        return any(map(_has_comment, [self.opening, *(entry.space for entry in self.entries)]))

    def insert(self, position: int, nodes: Sequence[cst.CSTNode]) -> None:
        new = [Entry(node, cst.Comma(), _SPACE) for node in nodes]
        if not self.entries:
            new[-1].comma, new[-1].space = None, _NOTHING
        elif position >= len(self.entries):
            last = self.entries[-1]
            only_made_a_tuple = isinstance(self._owner, cst.Tuple) and len(self.entries) == 1
            new[-1].comma = None if only_made_a_tuple and last.space.empty else last.comma
            new[-1].space, last.comma, last.space = last.space, cst.Comma(), _SPACE
        self.entries[position:position] = new

    def remove(self, position: int) -> None:
        gone = self.entries.pop(position)
        if position:
            previous = self.entries[position - 1]
            previous.comma = gone.comma
            previous.space = _with_comments(previous.space, gone.space) or gone.space
        else:
            rest = self.opening if self.entries else _NOTHING
            self.opening = _with_comments(self.opening, gone.space) or rest

    def move(self, targets: Sequence[int], sources: Sequence[int]) -> None:
        """Items that each end a line take their comments along."""
        moved = [(self.entries[n].node, self.entries[n].space) for n in sources]
        end_lines = all(isinstance(space, cst.ParenthesizedWhitespace) for _, space in moved)
        for target, (node, space) in zip(targets, moved):
            entry = self.entries[target]
            entry.node = node
            if end_lines:
                entry.space = entry.space.with_changes(first_line=space.first_line)

    def rebuilt(self) -> Any:
        owner, nodes = self._owner, [_node(entry) for entry in self.entries]
        if isinstance(owner, cst.Call):
            return owner.with_changes(args=nodes, whitespace_before_args=self.opening)
        if type(owner) in _OPENING:
            is_needed = isinstance(owner, cst.Lambda) and nodes and self.opening.empty
            opening = {_OPENING[type(owner)]: _SPACE if is_needed else self.opening}
            return owner.with_changes(params=_grouped(nodes), **opening)
        left, right = brackets_of(owner)
        last = self.entries[-1] if self.entries else None
        left = left.with_changes(whitespace_after=self.opening)
        right = right.with_changes(
            whitespace_before=last.space if last and not last.comma else _NOTHING
        )
        if isinstance(owner, cst.Tuple):
            brackets = {"lpar": [*owner.lpar[:-1], left], "rpar": [right, *owner.rpar[1:]]}
        else:
            brackets = dict(zip(_BRACKETS[type(owner)], (left, right)))
        return owner.with_changes(elements=nodes, **brackets)


def brackets_of(display: Any) -> list[Any]:
    if isinstance(display, cst.Tuple):
        return [display.lpar[-1], display.rpar[0]]
    return [getattr(display, name) for name in _BRACKETS[type(display)]]


def _has_comment(space: cst.CSTNode) -> bool:
    if not isinstance(space, cst.ParenthesizedWhitespace):
        return False
    return bool(space.first_line.comment) or any(line.comment for line in space.empty_lines)


def _with_comments(first: Any, second: Any) -> Any:
    """One space with the comments of both. None if neither has any."""
    if not (_has_comment(first) or _has_comment(second)):
        return None
    if not isinstance(first, cst.ParenthesizedWhitespace):
        return second
    if not isinstance(second, cst.ParenthesizedWhitespace):
        return first
    comment = second.first_line.comment
    own_line = [cst.EmptyLine(first.indent, first.last_line, comment)] if comment else []
    lines = [*first.empty_lines, *own_line, *second.empty_lines]
    return second.with_changes(first_line=first.first_line, empty_lines=lines)


def _entry(node: Any) -> Entry:
    comma = node.comma if isinstance(node.comma, cst.Comma) else None
    after = getattr(node, _AFTER[type(node)]) if type(node) in _AFTER else _NOTHING
    return Entry(node, comma, comma.whitespace_after if comma and after.empty else after)


def _node(entry: Entry) -> Any:
    node, comma = entry.node, entry.comma
    after = {_AFTER[type(node)]: _NOTHING if comma else entry.space} if type(node) in _AFTER else {}
    spaced = comma.with_changes(whitespace_after=entry.space) if comma else None
    return node.with_changes(comma=spaced or cst.MaybeSentinel.DEFAULT, **after)


def _flattened(parameters: cst.Parameters) -> list[cst.CSTNode]:
    listed = (
        *parameters.posonly_params,
        parameters.posonly_ind,
        *parameters.params,
        parameters.star_arg,
        *parameters.kwonly_params,
        parameters.star_kwarg,
    )
    return [each for each in listed if isinstance(each, cst.CSTNode)]


def _grouped(nodes: Sequence[Any]) -> cst.Parameters:
    groups: dict[str, Any] = {"params": [], "kwonly_params": []}
    for node in nodes:
        if isinstance(node, cst.ParamSlash):
            if groups["params"]:
                groups.update(posonly_params=groups["params"], posonly_ind=node, params=[])
        elif isinstance(node, cst.ParamStar) or node.star == "*":
            groups["star_arg"] = node
        elif node.star == "**":
            groups["star_kwarg"] = node
        else:
            groups["kwonly_params" if "star_arg" in groups else "params"].append(node)
    return cst.Parameters(**groups)
