"""Attributes of tensors and NumPy arrays, and of what may be or is mistaken for one."""

from __future__ import annotations

from msls.interpreter.facts.api import PropertyCalled
from msls.interpreter.facts.misuse import AttributeOfNonTensor
from msls.interpreter.facts.python import AttributeAssigned, AttributeMissing
from msls.interpreter.models import api_names, callbacks, data_sets, parameters
from msls.interpreter.models.data_sets import augmentation
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import all_models
from msls.interpreter.python import containers
from msls.interpreter.state.cells import is_parameter
from msls.interpreter.state.data_sets import DataSet
from msls.interpreter.state.results import Extremes, GradientResult
from msls.knowledge.api.symbols import PARAMETER, TENSOR
from msls.knowledge.slips import NDARRAY_MEMBERS
from msls.operators import OPERATORS
from msls.values import dimensions
from msls.values.base import UNKNOWN, Mark, Site, Unknown, Value
from msls.values.objects import OPEN, Bound, External, ListValue
from msls.values.pictures import Picture
from msls.values.plain import Const, DType, Scalar, Stream, marked, of_dim
from msls.values.tensors import Role, Tensor, shape_of

# What does not depend on a tensor's data, and so carries none of its marks.
_METADATA = ("shape", "ndim", "dtype", "size", "name")
# In the code that makes a row, a call of one of these shows an array or a PIL image.
_TELL_THE_OWNER = ("convert", "astype", "transpose", "reshape", "crop", "resize")


def read(machine: MindSporeMachine, owner: Value, name: str, site: Site) -> Value:
    is_guessed = machine.is_sampling and isinstance(owner, Unknown) and name in _TELL_THE_OWNER
    if is_guessed or isinstance(owner, (Stream, Picture)):
        return data_sets.attribute(machine, owner, name, site)
    if machine.is_sampling and _is_untold(owner):
        if name == "shape" and (sizes := augmentation.unpacked_shape(machine, owner, site)):
            return sizes
        if isinstance(owner, Tensor) and owner.dtype is None and name not in NDARRAY_MEMBERS:
            # It was only taken for an array.
            return UNKNOWN
    if isinstance(owner, callbacks.RunContext):
        return callbacks.read_member(machine, owner, name, site)
    if isinstance(owner, callbacks.RunArguments):
        return callbacks.read_field(machine, owner, name, site)
    if isinstance(owner, Unknown) and name == "set_dtype":
        # It may be any weight, so the dtypes of the others are no longer sure.
        return Bound(External(f"{TENSOR}.{name}"), owner)
    if isinstance(owner, Unknown):
        machine.training.set_phase_unseen |= name == "set_train"
        return UNKNOWN.with_marks(owner.marks & Mark.RELEASE) if name in _METADATA else owner
    if isinstance(owner, Tensor):
        return _of_tensor(machine, owner, name, site)
    is_mistaken = isinstance(owner, (ListValue, DType)) and name in ("shape", "ndim", "dtype")
    if is_mistaken or (isinstance(owner, (GradientResult, Extremes)) and not hasattr(tuple, name)):
        machine.emit(AttributeMissing(site, owner, name))
    return UNKNOWN.with_marks(owner.marks)


def _is_untold(owner: Value) -> bool:
    if isinstance(owner, Tensor):
        return owner.shape is None and owner.role is Role.NUMPY
    return type(owner) is Unknown


def write(machine: MindSporeMachine, owner: Value, name: str, value: Value, site: Site) -> None:
    if isinstance(owner, callbacks.RunArguments):
        owner.fields[name] = UNKNOWN
    elif isinstance(owner, Unknown) or is_parameter(owner):
        parameters.write(machine, owner, name, value)
    if is_parameter(owner):
        machine.emit(AttributeAssigned(site, owner, name, None, value))
    else:
        containers.escape(machine, [value])
    if isinstance(owner, DataSet):
        machine.heap.write(owner.state, OPEN, UNKNOWN)
    if isinstance(owner, Tensor) and name in ("shape", "dtype", "data"):
        owner.forget_layout()


def _of_tensor(machine: MindSporeMachine, tensor: Tensor, name: str, site: Site) -> Value:
    shape = tensor.shape
    if tensor.role is not Role.NUMPY and name not in _METADATA:
        owners = [TENSOR] if tensor.role is Role.DATA else [PARAMETER, TENSOR]
        api_names.check_attribute(machine, tensor, owners, name, site)
    elif tensor.role is not Role.NUMPY and site.is_called:
        if not api_names.is_patched(machine, TENSOR, name):
            machine.emit(PropertyCalled(site, name))
        return UNKNOWN
    elif name not in NDARRAY_MEMBERS and tensor.role is Role.NUMPY:
        machine.emit(AttributeOfNonTensor(site, tensor, name))
    if name == "data" and tensor.role is Role.PARAMETER:
        # The Parameter itself, or in later releases a Tensor that shares its memory.
        return Tensor(shape, tensor.dtype, tensor.origin, Role.ANY_TENSOR).with_marks(tensor.marks)
    if tensor.identity and name in ("name", "requires_grad"):
        return parameters.read(machine, tensor, name)
    if name == "shape":
        return shape_of(tensor)
    if name == "ndim":
        return Scalar("int") if shape is None else Const(len(shape))
    if name == "size":
        return of_dim(None if shape is None else dimensions.product(shape))
    if name == "dtype":
        return DType(tensor.dtype, tensor.role is Role.NUMPY)
    if name == "mT" and tensor.role is not Role.NUMPY:
        return marked(tensor.derived(shape and (*shape[:-2], *shape[:-3:-1])), tensor.marks)
    if name == "T":
        return marked(tensor.derived(shape and shape[::-1]), tensor.marks)
    owner = "numpy.ndarray" if tensor.role is Role.NUMPY else TENSOR
    method = f"{owner}.{name}"
    if method in machine.process.patches.slots:
        return UNKNOWN
    if method in OPERATORS or method in all_models().functions or site.is_called:
        return Bound(External(method), tensor)
    return UNKNOWN if name in _METADATA else UNKNOWN.with_marks(tensor.marks)
