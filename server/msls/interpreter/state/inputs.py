"""Inputs that are declared ahead of a call."""

from __future__ import annotations

from typing import NamedTuple

from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.objects import Flag, Instance, State
from msls.values.plain import as_int, is_none
from msls.values.tensors import Role, Tensor


@record
class Declaration(Value):
    """Inputs declared by `set_inputs`, `input_signature` or `enable_dynamic`, as `api` says."""

    api: str
    call: Call


class InputComment(NamedTuple):
    """`inputs` is None if the comment is malformed."""

    site: Site
    inputs: list[Tensor] | None


# Of a Cell: what `set_inputs` declared, and whether a call has met that.
DECLARED = State(Declaration)
DECLARED_WAS_USED = Flag()


def is_dynamic_axis(size: Value) -> bool:
    return (
        is_none(size)
        or as_int(size) == -1
        or (isinstance(size, Instance) and size.is_a("mindspore.Symbol"))
    )


def as_data(spec: Value) -> Value:
    """A placeholder stands for any tensor of its shape."""
    if isinstance(spec, Tensor) and spec.role is Role.PLACEHOLDER:
        return Tensor(spec.shape, spec.dtype, spec.origin)
    return spec
