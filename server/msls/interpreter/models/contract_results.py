"""The result of a call, from the form that its contract measured."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from msls.values.base import UNKNOWN, Site, Value
from msls.values.dimensions import Shape
from msls.values.plain import Const, Scalar, TupleValue
from msls.values.tensors import Role, Tensor


def _broadcast(values: Collection[Value]) -> Shape:
    """Only where one shape ends with all of the others."""
    if not all(isinstance(value, (Tensor, Const, Scalar)) for value in values):
        return None
    shapes = [value.shape for value in values if isinstance(value, Tensor)]
    known = [shape for shape in shapes if shape is not None]
    if not known or len(known) < len(shapes):
        return None
    longest = max(known, key=len)
    return longest if all(longest[len(longest) - len(each) :] == each for each in known) else None


def measured_result(
    facts: Collection[str], values: Mapping[str, Value], site: Site, keeps_dtype: bool
) -> Value:
    """Facts: `Tensor`, `tuple N`, `shape of SLOT`, `dtype of SLOT`, `dtype NAME`, `unless SLOT`.

    The slot `*` stands for all tensors, broadcast.
    """
    result = Tensor(None, None, site)
    for fact in facts:
        head, _, last = fact.rpartition(" ")
        like = values.get(last)
        if head == "unless" and like is not None:
            return UNKNOWN
        if head == "shape of" and last == "*":
            result.shape = _broadcast(values.values())
        elif head == "shape of" and isinstance(like, Tensor):
            result.shape = like.shape
        elif head == "dtype of" and isinstance(like, Tensor) and like.role is not Role.NUMPY:
            result.dtype = like.dtype if keeps_dtype else None
        elif head == "dtype" and keeps_dtype:
            result.dtype = last
    if "Tensor" in facts:
        return result
    counts = [int(fact.split()[1]) for fact in facts if fact.startswith("tuple")]
    return TupleValue((UNKNOWN,) * counts[0], site) if counts else UNKNOWN
