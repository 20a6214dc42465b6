"""Attributes of tensors and NumPy arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msls.interpreter import api_use
from msls.interpreter.api_facts import PropertyCalled
from msls.knowledge.api.symbols import PARAMETER, TENSOR
from msls.operators import OPERATORS
from msls.values import dimensions
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import Bound, External
from msls.values.plain import Const, DType, Role, Scalar, Tensor, marked, of_dim, shape_of

if TYPE_CHECKING:
    from msls.interpreter.machine import Machine

# What does not depend on a tensor's data, and so carries none of its marks.
METADATA = ("shape", "ndim", "dtype", "size", "name")


def read_tensor_attribute(machine: Machine, tensor: Tensor, name: str, site: Site) -> Value:
    shape = tensor.shape
    if tensor.role is not Role.NUMPY and name not in METADATA:
        owners = [TENSOR] if tensor.role is Role.DATA else [PARAMETER, TENSOR]
        api_use.check_attribute(machine, tensor, owners, name, site)
    elif tensor.role is not Role.NUMPY and site.is_called:
        if not api_use.is_patched(machine, TENSOR, name):
            machine.notice(PropertyCalled(site, name))
        return UNKNOWN
    if name == "shape":
        return shape_of(tensor)
    if name == "ndim":
        return Scalar("int") if shape is None else Const(len(shape))
    if name == "size":
        return of_dim(None if shape is None else dimensions.product(shape))
    if name == "dtype":
        return DType(tensor.dtype, tensor.role is Role.NUMPY)
    if name == "T":
        return marked(tensor.derived(shape and shape[::-1]), tensor.marks)
    owner = "numpy.ndarray" if tensor.role is Role.NUMPY else TENSOR
    method = f"{owner}.{name}"
    if method in machine.process.slots:
        return UNKNOWN
    if method in OPERATORS or method in machine.models.functions or site.is_called:
        return Bound(External(method), tensor)
    return UNKNOWN if name in METADATA else UNKNOWN.with_marks(tensor.marks)
