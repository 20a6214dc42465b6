"""Naming an operator, finding its arguments, and reporting that it refuses its input."""

from __future__ import annotations

from collections.abc import Iterable

from msls.fixes.fix import Fix
from msls.knowledge import behaviours
from msls.knowledge.effects import Behaviour
from msls.operators.registry import Operation
from msls.rules.common.shape_tests import is_behind_shape_test
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.rules.wording import quoted
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.objects import items_of
from msls.values.tensors import Tensor

_ON_CPU = Text("{message} (raises on CPU)", "{message}（在 CPU 上报错）")
_DEFINED = Text("the layer is defined here", "该层在此处定义")


def subject(op: Operation) -> str:
    """A layer by the name that it is called by, and anything else by its own."""
    site, node = op.call.site, op.call.site.node
    if op.made and isinstance(node, tree.Call) and op.call.sites:
        callee = node.function
        if isinstance(callee, (tree.Name, tree.Attribute, tree.Subscript)):
            return quoted(site.at(callee)).removeprefix("self.")
    if isinstance(node, tree.Subscript):
        return quoted(site)
    return (
        node.operator
        if isinstance(node, (tree.Binary, tree.AugmentedAssign))
        else op.traits.short_name
    )


def defined_at(op: Operation) -> Note:
    return op.made, _DEFINED


def written(op: Operation, tensor: Tensor) -> Site | None:
    """Where `tensor` stands among the operands."""
    site, node = op.call.site, op.call.site.node
    for place, value in op.call.by_place.items():
        given = op.call.sites.get(place)
        if isinstance(node, tree.Binary):
            given = site.at(node.right if place else node.left)
        elif isinstance(node, tree.AugmentedAssign) and place:
            given = site.at(node.value)
        elif isinstance(node, tree.Subscript) and place in (0, 1):
            given = site.at(node.index if place else node.value)
        elif place == 0 and op.traits.is_method and isinstance(node, tree.Call):
            given = (
                site.at(node.function.value) if isinstance(node.function, tree.Attribute) else None
            )
        if value is tensor:
            return given
        items = items_of(value) or ()
        if given and isinstance(given.node, tree.Display) and len(given.node.items) == len(items):
            for item, part in zip(items, given.node.items):
                if item is tensor and not isinstance(part, tree.Starred):
                    return given.at(part)
    return None


def on_cpu(report: Report, message: Text) -> tuple[Text, Severity]:
    """Ascend and GPU have kernels of their own, which may take what the CPU's refuse."""
    severities = {"CPU": Severity.ERROR, None: Severity.WARNING}
    severity = severities.get(report.query.device, Severity.INFORMATION)
    return _ON_CPU.format(message=message), severity


def ceiling(report: Report) -> Severity:
    """A test that msls could not decide may be what keeps this input away."""
    if is_behind_shape_test(report.query):
        return Severity.INFORMATION
    if report.is_on_undecided_branch:
        return Severity.INFORMATION if report.context.alone else Severity.WARNING
    # This function, or a caller, may have returned already behind such a test.
    may_have_left = any(frame.returns for frame in report.query.frames)
    return Severity.WARNING if may_have_left else Severity.ERROR


def refuse(
    report: Report,
    op: Operation,
    message: Text,
    notes: Iterable[Note],
    fixes: Iterable[Fix | None] = (),
    at_most: Severity = Severity.ERROR,
    behaviour: Behaviour = behaviours.ALWAYS_RAISES,
) -> None:
    at_most = min(at_most, ceiling(report))
    report.fault(behaviour, op.call.site, message, dict.fromkeys(notes), fixes, at_most)
