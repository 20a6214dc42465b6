"""Python's operators on tensors, arrays and their sizes."""

from __future__ import annotations

from msls.interpreter.facts.inputs import SizeComparedWithNone
from msls.interpreter.models.data_sets import augmentation
from msls.interpreter.models.machine import MindSporeMachine
from msls.knowledge.api.symbols import TENSOR
from msls.operators.registry import NO_SETTINGS, Operation
from msls.operators.subscripts import assign_subscript, subscript
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Unknown, Value
from msls.values.objects import External, ListValue, Object, content_of, items_of
from msls.values.plain import (
    Array,
    Const,
    Scalar,
    SliceValue,
    TupleValue,
    is_none,
    marked,
    scalar_kind,
)
from msls.values.tensors import Derivation, Role, Tensor

_ON_TENSORS = {
    "+": "add", "-": "sub", "*": "mul", "/": "div", "**": "pow", "@": "matmul",
    "//": "floor_divide", "%": "remainder", "==": "equal",
}  # fmt: skip
_NOT_FOLLOWED = (Unknown, Object, TupleValue)


def binary(machine: MindSporeMachine, symbol: str, left: Value, right: Value, site: Site) -> Value:
    is_array = isinstance(left, Tensor) and left.role is Role.NUMPY
    if is_array and (items := items_of(right)) and all(map(scalar_kind, items)):
        right = machine.call(External("numpy.array"), Call(site, [right]))
    operands, name = (left, right), _ON_TENSORS.get(symbol)
    if symbol in "&|^" and all(isinstance(o, Tensor) and o.dtype == "bool" for o in operands):
        name = "logical_and"
    elif symbol in ("&", "|", "^"):
        name = "bitwise_and"
    # The operators take a tuple where the functions do not. None has a rule of its own.
    if name is None or any(isinstance(o, _NOT_FOLLOWED) or is_none(o) for o in operands):
        return UNKNOWN.with_marks(left.marks | right.marks)
    only_numpy = all(o.role is Role.NUMPY for o in operands if isinstance(o, Tensor))
    library = "numpy" if only_numpy else "mindspore.ops"
    return machine.call(External(f"{library}.{name}"), Call(site, operands))


def unary(_: MindSporeMachine, symbol: str, operand: Array) -> Value:
    assert isinstance(operand, Tensor)
    # MindSpore's `~` is a logical not, whatever the dtype.
    is_logical = symbol == "~" and operand.role is not Role.NUMPY
    return marked(operand.alike("bool" if is_logical else operand.dtype), operand.marks)


def _special(machine: MindSporeMachine, method: str, site: Site, *values: Value) -> Operation:
    is_numpy = isinstance(values[0], Tensor) and values[0].role is Role.NUMPY
    name = f"{'numpy.ndarray' if is_numpy else TENSOR}.{method}"
    is_patched = name in machine.process.patches.slots
    emit = (lambda _: None) if is_patched else machine.emit
    return Operation(name, Call(site, values), NO_SETTINGS, emit)


def write_item(
    machine: MindSporeMachine, owner: Array, index: Value, value: Value, site: Site
) -> None:
    assign_subscript(_special(machine, "__setitem__", site, owner, index, value))
    owner.forget_numbers()


def item(machine: MindSporeMachine, owner: Array, index: Value, site: Site) -> Value:
    assert isinstance(owner, Tensor)
    if machine.is_sampling and owner.role is Role.NUMPY:
        index = augmentation.with_windows(machine, index, site)
    part = subscript(_special(machine, "__getitem__", site, owner, index))
    first = (items_of(index) or (index,))[0]
    picks_samples = isinstance(first, SliceValue) and not all(map(is_none, first.bounds[:2]))
    at = owner.derivation.site if owner.derivation else picks_samples and machine.frame.statement
    if isinstance(part, Tensor) and at:
        part.derivation = Derivation("", at, (owner,), None, picks_samples)
    return marked(part, owner.marks)


def item_of_unknown(machine: MindSporeMachine, index: TupleValue, site: Site) -> Value | None:
    """In a row, what is cropped on several axes is an array."""
    if not machine.is_sampling:
        return None
    part = item(machine, Tensor(None, None, site, Role.NUMPY), index, site)
    return (
        part
        if isinstance(part, Tensor) and any(size != 1 for size in part.leading if size)
        else None
    )


def compare_with_none(
    machine: MindSporeMachine, symbol: str, left: Value, right: Value, site: Site
) -> Value | None:
    is_inferring = machine.context.inferring
    if _notice_size_against_none(machine, symbol, left, right, site) and is_inferring:
        # It is never true, but what it guards has faults of its own to show.
        return Scalar("bool")
    if is_inferring and isinstance(left, ListValue):
        machine.emit(SizeComparedWithNone(site, left))
    other = right if is_none(left) else left
    if symbol in ("==", "!=") and isinstance(other, Tensor) and other.role is not Role.NUMPY:
        return Const(symbol == "!=")
    return None


def _notice_size_against_none(
    machine: MindSporeMachine, symbol: str, left: Value, right: Value, site: Site
) -> bool:
    if symbol in ("in", "not in"):
        content = content_of(right) if is_none(left) else None
        sizes = [*(content.items or [content.element])] if content is not None else []
    else:
        sizes = [right if is_none(left) else left]
    for size in sizes:
        if isinstance(size, Scalar) and size.is_axis:
            machine.emit(SizeComparedWithNone(site, size))
            return True
    return False
