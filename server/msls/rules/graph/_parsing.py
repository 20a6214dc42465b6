"""What the graph compiler parses of a function.

From 2.7 it decides some conditions while parsing, and skips the other branch: those made of
`self.name`, constants and comparisons. Every other condition has both its branches parsed, however
constant it is. MindSpore 2.0 parses every branch.
"""

from __future__ import annotations

from collections.abc import Iterator

from msls.syntax import tree
from msls.syntax.bindings import targets_of
from msls.values.objects import Function

_DECIDABLE_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "is", "is not")
_MAX_ALIASES = 4


def own_nodes(function: Function) -> Iterator[tree.Node]:
    return (node for top in function.body for node in tree.walk(top, enter_definitions=False))


def may_be_decided_while_parsing(test: tree.Expr, function: Function, depth: int = 0) -> bool:
    """True where in doubt."""

    def decidable(part: tree.Expr) -> bool:
        return may_be_decided_while_parsing(part, function, depth)

    if isinstance(test, tree.Boolean):
        return decidable(test.left) or decidable(test.right)
    if isinstance(test, tree.Unary):
        return decidable(test.operand)
    if isinstance(test, tree.Compare):
        plain = all(operator in _DECIDABLE_COMPARISONS for operator in test.operators)
        return plain and all(map(decidable, test.operands))
    if isinstance(test, tree.Attribute):
        receiver = function.positional[0].name if function.owner and function.positional else None
        return isinstance(test.value, tree.Name) and test.value.id == receiver
    if isinstance(test, tree.Name):
        return depth > _MAX_ALIASES or any(
            isinstance(node, tree.Assign)
            and node.value is not None
            and any(isinstance(t, tree.Name) and t.id == test.id for t in targets_of(node))
            and may_be_decided_while_parsing(node.value, function, depth + 1)
            for node in own_nodes(function)
        )
    return isinstance(test, tree.Constant)


def first_use_after(function: Function, name: str, offset: int) -> tree.Name | None:
    """The next mention of a variable, if it reads the value."""
    for top in function.body:
        for statement in tree.walk_statements(top):
            if statement.start < offset or not isinstance(statement, tree.Stmt):
                continue
            stored = [] if isinstance(statement, tree.AugmentedAssign) else targets_of(statement)
            parts = (
                part
                for part in tree.children(statement)
                if not isinstance(part, (tree.Stmt, tree.Handler, tree.Case))
            )
            mentions = [
                n
                for part in parts
                for n in tree.walk(part)
                if isinstance(n, tree.Name) and n.id == name
            ]
            if mentions:
                return next((mention for mention in mentions if mention not in stored), None)
    return None
