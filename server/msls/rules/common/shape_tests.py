"""Whether the running code was chosen by looking at a tensor's shape or dtype."""

from __future__ import annotations

from msls.interpreter.facts.context import FrameView
from msls.interpreter.query import Query
from msls.knowledge.traits import Flow, traits_of
from msls.rules.common.variables import held_by
from msls.syntax import tree
from msls.values.objects import External, Object
from msls.values.plain import Scalar

_LAYOUT_OF_A_TENSOR = frozenset(
    "shape ndim dim ndimension size numel nelement dtype is_floating_point is_complex".split()
)


def is_behind_shape_test(query: Query) -> bool:
    """Only a test that msls could not decide counts."""
    return any(
        None in outcomes
        and frame.statement is not None
        and frame.statement.at(branch).contains(frame.statement)
        and _looks_at_layout(branch.test, frame, query)
        for frame in query.frames
        for branch, outcomes in frame.decisions.items()
    )


def _looks_at_layout(test: tree.Expr, frame: FrameView, query: Query) -> bool:
    """Itself, or through the variables that it reads."""
    index = frame.function.index if frame.function else frame.module.source.index.top
    pending, followed = [test], set()
    while pending:
        for node in tree.walk(pending.pop()):
            if _is_layout(node, frame, query):
                return True
            if isinstance(node, tree.Name) and node.id not in followed:
                followed.add(node.id)
                sources = (
                    getattr(each.by, "value", None) for each in index.bindings.get(node.id, ())
                )
                pending += filter(None, sources)
    return False


def _is_layout(node: tree.Node, frame: FrameView, query: Query) -> bool:
    value = held_by(node, frame.scope)
    if isinstance(node, tree.Attribute):
        owner = held_by(node.value, frame.scope)
        if isinstance(owner, External) and node.name not in _LAYOUT_OF_A_TENSOR:
            value = External(query.api.member(owner.name, node.name))
        elif not isinstance(owner, Object):
            return node.name in _LAYOUT_OF_A_TENSOR
    if isinstance(value, External):
        return value.name == "builtins.len" or traits_of(value.name).flow is Flow.LAYOUT
    return isinstance(value, Scalar) and value.measures is not None
