"""Fixes of a tensor that a network refuses, made at the end that is wrong.

A layer's input may be just what a caller handed to the network. Then the caller is edited: a cast
or a transpose inside the network would suit this one caller, and break the others.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msls.fixes.fix import Fix, MaybeChange
from msls.fixes.statements import enclosing
from msls.interpreter.facts.context import Trigger
from msls.operators.registry import Operation
from msls.rules.common.operations import written
from msls.rules.common.variables import held_by
from msls.rules.report import Report
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import Scope
from msls.values.tensors import Tensor

IMAGE_SIZES = (28, 32, 64, 96, 112, 128, 224, 227, 256, 299, 384, 512)
_MAX_STEPS = 64
_AT_THE_CALLER = Text("{title}, where it is passed in", "在传入处{title}")


class Entrance(NamedTuple):
    """The argument by which a tensor came in. A network `is_shared` if it has a life of its own."""

    site: Site
    is_shared: bool


def entrance_of(report: Report, tensors: Sequence[Tensor]) -> Entrance | None:
    """The outermost argument of the open calls that is one of the tensors."""
    frames = report.query.frames
    for caller, callee in zip(frames, frames[1:]):
        call = callee.call_site
        is_written = call is not None and call.source is caller.module.source
        if call and is_written and (site := _argument_among(call, caller.scope, tensors)):
            return Entrance(site, _is_shared(report, site))
    return None


def _argument_among(call: Site, scope: Scope, tensors: Sequence[Tensor]) -> Site | None:
    for argument in call.node.arguments if isinstance(call.node, tree.Call) else ():
        site, held = call.at(argument.value), held_by(argument.value, scope)
        if not argument.star and any(_is(each, site, held) for each in tensors):
            return site
    return None


def _is(tensor: Tensor, argument: Site, held: Value) -> bool:
    """Values are copied on their way, so they are known by where they were made."""
    if isinstance(held, Tensor):
        return (held.origin, held.shape, held.dtype) == (tensor.origin, tensor.shape, tensor.dtype)
    return tensor.origin == argument


def _is_shared(report: Report, argument: Site) -> bool:
    """It is in another file than its caller, or that is a demonstration or an export."""
    compilation = report.context.compilation
    return (
        argument.source is not report.query.frame.module.source
        or (compilation is not None and compilation.trigger is Trigger.EXPORT)
        or any(map(_is_main_guard, enclosing(argument)[:1]))
    )


def _is_main_guard(node: tree.Node) -> bool:
    parts = tree.walk(node.test) if isinstance(node, tree.If) else ()
    return any(isinstance(part, tree.Name) and part.id == "__name__" for part in parts)


def of_its_shape(tensor: Tensor) -> Iterator[Tensor]:
    """The tensor, and then those that handed its shape on to it."""
    for _ in range(_MAX_STEPS):
        yield tensor
        inputs = tensor.derivation.inputs if tensor.derivation else ()
        if (earlier := next((each for each in inputs if each.shape == tensor.shape), None)) is None:
            return
        tensor = earlier


def sizes_written_for(tensor: Tensor) -> Site | None:
    """The list of sizes in `np.ones([1, 3, 8, 8])`, for a tensor that holds nothing but filling."""
    *_, first = of_its_shape(tensor)
    site = first.sized_by
    if site is None or (first.derivation and first.derivation.inputs):
        return None
    is_written = isinstance(site.node, tree.Display) and len(site.node.items) == len(
        first.shape or ()
    )
    return site if is_written else None


def operand_of(report: Report, op: Operation, tensors: Sequence[Tensor]) -> Site | None:
    """The layers of a `SequentialCell` have no calls of their own, and get what it is given."""
    scope = report.query.frame.scope
    return written(op, tensors[0]) or _argument_among(op.call.site, scope, tensors)


def at_either_end(
    report: Report,
    operand: Site | None,
    tensors: Sequence[Tensor],
    title: Text,
    edit: Callable[[Site], MaybeChange],
) -> list[Fix]:
    """`edit` mends any of the `tensors`, which led to the operand. The caller goes first."""
    entrance, fixes = entrance_of(report, tensors), []
    if entrance:
        fixes.append(Fix(_AT_THE_CALLER.format(title=title), edit(entrance.site), reaches_out=True))
    if operand and not (entrance and entrance.is_shared):
        fixes.append(Fix(title, edit(operand)))
    return fixes
