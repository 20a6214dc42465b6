"""The parts from which a sparse tensor is made."""

from __future__ import annotations

from msls.operators.facts import Fault
from msls.operators.registry import Operation, operator
from msls.text.language import Text
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import add, surely_differ
from msls.values.objects import items_of
from msls.values.plain import as_dim
from msls.values.tensors import Tensor

_COUNTS_DIFFER = Text(
    "`{operator}` needs an index for each value, but gets indices {indices} and values {values}",
    "`{operator}` 要求每个值都有一个索引，但索引是 {indices}，值是 {values}",
)
_POINTERS = Text(
    "`{operator}` needs {needed} row pointers for the shape {shape}, but gets {pointers}",
    "形状为 {shape} 时，`{operator}` 需要 {needed} 个行指针，却得到 {pointers}",
)


def _require_pairs(op: Operation, indices: Tensor, values: Tensor) -> None:
    if surely_differ(indices.length, values.length) or values.shape == ():
        op.refuse(Fault.OPERANDS, _COUNTS_DIFFER, indices=indices, values=values)


@operator("ms.COOTensor")
def by_coordinates(op: Operation) -> Value:
    indices, values = op.tensor(0, "indices"), op.tensor(1, "values")
    if op.require_rank(indices, 2) and op.require_rank(values, 1):
        _require_pairs(op, indices, values)
    return UNKNOWN


@operator("ms.CSRTensor")
def by_rows(op: Operation) -> Value:
    pointers, indices, shape = op.tensor(0, "indptr"), op.tensor(1, "indices"), op.get(3, "shape")
    if op.require_rank(pointers, 1) and op.require_rank(indices, 1):
        needed = add(as_dim((items_of(shape) or (UNKNOWN,))[0]), 1)
        if surely_differ(pointers.length, needed):
            op.refuse(Fault.OPERANDS, _POINTERS, needed=needed, shape=shape, pointers=pointers)
        else:
            _require_pairs(op, indices, op.tensor(2, "values"))
    return UNKNOWN
