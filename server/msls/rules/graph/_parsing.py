"""What the graph compiler parses of a function.

From 2.5 it decides some conditions while parsing, and skips the other branch: those made of
`self.name`, constants and comparisons. Every other condition has both its branches parsed, however
constant it is. MindSpore 2.0 parses every branch.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from msls.project.source import Source
from msls.syntax import tree
from msls.values.objects import Function

Answer = TypeVar("Answer")

_DECIDABLE_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "is", "is not")
_MAX_ALIASES = 4


def once_for_each_function(work: Callable[[Function], Answer]) -> Callable[[Function], Answer]:
    """For a question about syntax alone. The answer is kept for as long as the file's text is."""

    def table(_: Source) -> dict[tree.Node, Answer]:
        return {}

    def ask(function: Function) -> Answer:
        answers = function.module.source.derived(table)
        if function.node not in answers:
            answers[function.node] = work(function)
        return answers[function.node]

    return ask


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
        # That of a global is decided too, as in `config.debug`, but not one of an attribute.
        is_of_global = isinstance(test.value, tree.Name) and not function.index.is_local(
            test.value.id
        )
        is_own = function.owner is not None and function.index.is_on_first_parameter(test)
        return is_own or is_of_global
    if isinstance(test, tree.Name):
        return depth > _MAX_ALIASES or any(
            may_be_decided_while_parsing(binding.by.value, function, depth + 1)
            for binding in function.index.bindings.get(test.id, ())
            if isinstance(binding.by, tree.Assign) and binding.by.value is not None
        )
    return isinstance(test, tree.Constant)


def is_read_after(function: Function, name: str, offset: int) -> bool:
    """Whether the next mention of a variable reads its value."""
    return function.module.source.index.next_read(name, function.index, offset) is not None
