"""Making a `Tensor`, a placeholder or a `Parameter`."""

from __future__ import annotations

from functools import partial

from msls.interpreter.models.externals import apply_operator
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import model
from msls.interpreter.state.inputs import is_dynamic_axis
from msls.interpreter.state.layers import WEIGHT_DTYPE
from msls.interpreter.state.parameters import Identity, Naming, ParameterTuple, identity_of
from msls.interpreter.state.results import Extremes
from msls.interpreter.state.training import Rates
from msls.knowledge.api.symbols import PARAMETER, TENSOR
from msls.knowledge.behaviours import MAX_GIVES_A_PAIR_SINCE
from msls.knowledge.traits import traits_of
from msls.operators.from_data import layout_of, tensor_of
from msls.operators.registry import NO_SETTINGS, Operation, dtype_of
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Mark, Site, Value
from msls.values.constants import truth_of
from msls.values.dimensions import Dim, Symbol, of_symbol
from msls.values.objects import content_of, items_of
from msls.values.plain import NONE, TRUE, DType, as_dim, as_str, is_none, marked, scalar_kind
from msls.values.sequences import elements
from msls.values.tensors import Derivation, Role, Tensor, as_number

_OF_INPUT = Mark.GRAPH_INPUT | Mark.RELEASE


@model("mindspore.Symbol.__init__")
def _symbol(_: MindSporeMachine, __: Call) -> Value:
    return NONE


@model("mindspore.Tensor", "mindspore.tensor")
def _tensor(machine: MindSporeMachine, call: Call) -> Value:
    data, given = call.get(0, "input_data"), call.get(1, "dtype")
    has_dtype = given is not None and not is_none(given)
    dtype = dtype_of(given)
    if data is None or is_none(data):
        return _from_shape(call, dtype)
    made = tensor_of(Operation(TENSOR, call, NO_SETTINGS, machine.emit), data, dtype, has_dtype)
    made.origin, inputs = call.site, (data,) if isinstance(data, Tensor) else ()
    if not inputs and (number := as_number(data)) is not None:
        made.numbers = (float(number),) if made.dtype in ("float32", "float64") else None
    if isinstance(rates := content_of(data), Rates):
        made.shape, made.dtype = (rates.count,), dtype if has_dtype else "float32"
    made.derivation = Derivation(TENSOR, call.site, inputs)
    return made.with_marks(data.marks & _OF_INPUT)


def _from_shape(call: Call, dtype: str | None) -> Value:
    shape, init = call.get(2, "shape"), call.get(3, "init")
    has_data = init is not None and not is_none(init)
    if is_none(shape) and not has_data:
        return Tensor(None, dtype, call.site, Role.PLACEHOLDER)
    sizes = items_of(shape)
    if sizes is None:
        return Tensor(None, dtype, call.site) if has_data else UNKNOWN
    dims = tuple(_axis(size, axis, call.site) for axis, size in enumerate(sizes))
    role = Role.PLACEHOLDER if any(map(is_dynamic_axis, sizes)) else Role.DATA
    return Tensor(dims, dtype, call.site, role, call.site_of(2, "shape"))


def _axis(size: Value, axis: int, site: Site) -> Dim:
    if not is_dynamic_axis(size):
        return as_dim(size)
    return of_symbol(Symbol(f"D{axis}" if axis else "N", axis == 0, site))


@model("mindspore.Tensor.from_numpy", "mindspore.from_numpy")
def _from_numpy(machine: MindSporeMachine, call: Call) -> Value:
    return _tensor(machine, call.replacing(call.positional[-1:]))


@model("mindspore.Parameter")
def _parameter(_: MindSporeMachine, call: Call) -> Value:
    data = call.get(0, "default_input") or UNKNOWN
    shape, dtype = (
        (data.shape, data.dtype)
        if isinstance(data, Tensor)
        else (layout_of(data)[0], "float32" if scalar_kind(data) == "float" else None)
    )
    trainable = truth_of(call.get(2, "requires_grad") or TRUE)
    made = Tensor(shape, dtype, call.site, Role.PARAMETER)
    made.derivation = Derivation(PARAMETER, call.site, (data,) if isinstance(data, Tensor) else ())
    made.marks = Mark.WEIGHT if trainable else 0
    name = call.get(1, "name") or NONE
    identity = Identity(made, Naming(as_str(name), 0), call.get(2, "requires_grad") or TRUE)
    identity.is_anonymous = is_none(name)
    return made


@model("mindspore.Tensor.set_dtype")
def _set_dtype(machine: MindSporeMachine, call: Call) -> Value:
    """Every alias sees it, and so does the built-in layer whose weight this is."""
    tensor = call.get(0)
    if not isinstance(tensor, Tensor):
        return UNKNOWN
    identity = identity_of(tensor)
    is_certain = not any(frame.is_undecided for frame in machine.frames)
    # Another Parameter may be one that stands for any of several.
    is_itself = identity or tensor.role is Role.DATA
    tensor.dtype = dtype_of(call.get(1, "dtype")) if is_certain and is_itself else None
    tensor.forget_numbers()
    tensor.note_change()
    if identity:
        # A loop over the weights must not skip a round, and only the heap tells it so.
        machine.heap.write(identity, WEIGHT_DTYPE, DType(tensor.dtype))
    if identity and identity.owner and identity.owner.made_later:
        dtypes = {weight.dtype for weight in identity.owner.made_later[1].values()}
        dtype = DType(dtypes.pop()) if len(dtypes) == 1 else UNKNOWN
        machine.heap.write(identity.owner, WEIGHT_DTYPE, dtype)
    return UNKNOWN


@model("mindspore.Tensor.set_data", "mindspore.Tensor.assign_value")
def _changed_in_place(_: MindSporeMachine, call: Call) -> Value:
    """Every alias sees the change, so what it may alter is forgotten for good."""
    tensor, given = call.get(0), call.get(1)
    if isinstance(tensor, Tensor):
        tensor.note_change()
        tensor.forget_numbers()
        if not isinstance(given, Tensor) or given.dtype != tensor.dtype:
            tensor.dtype = None
        if len(call.values) > 2 or (
            isinstance(given, Tensor) and given.shape not in (None, tensor.shape)
        ):
            tensor.shape = None
    return UNKNOWN


def _extreme(api: str, machine: MindSporeMachine, call: Call) -> Value:
    """With an axis by position, the methods give the indices too from some release on."""
    is_paired = traits_of(api).is_method and scalar_kind(call.get(1)) == "int"
    # Other keywords choose NumPy's form, and so does compiled code.
    is_paired &= call.keywords.keys() <= {"keepdim"} and (
        machine.context.compilation is None or bool(call.keywords)
    )
    if is_paired and machine.platform.release.neighbours[-1] >= MAX_GIVES_A_PAIR_SINCE:
        api_with_pair = api.replace(TENSOR, "mindspore.ops")
        result = apply_operator(machine, Operation(api_with_pair, call, NO_SETTINGS, machine.emit))
    else:
        result = apply_operator(machine, Operation(api, call, NO_SETTINGS, machine.emit))
    items = items_of(result)
    return Extremes(items, call, api) if items else result


for _api in (f"mindspore.{o}.{n}" for o in ("Tensor", "ops", "mint") for n in ("max", "min")):
    model(_api)(partial(_extreme, _api))


@model("numpy.ndarray.resize")
def _resized_in_place(_: MindSporeMachine, call: Call) -> Value:
    if isinstance(array := call.get(0), Tensor):
        array.forget_layout()
    return UNKNOWN


@model("mindspore.Tensor.clone")
def _clone(_: MindSporeMachine, call: Call) -> Value:
    original = call.get(0)
    if not isinstance(original, Tensor):
        return UNKNOWN
    return marked(Tensor(original.shape, original.dtype, call.site, original.role), original.marks)


@model("mindspore.ParameterTuple")
def _parameter_tuple(_: MindSporeMachine, call: Call) -> Value:
    content = elements(call.get(0, "iterable") or UNKNOWN)
    return ParameterTuple(content.items, call.site, content.element)


@model("mindspore.mutable")
def _mutable(_: MindSporeMachine, call: Call) -> Value:
    data = call.get(0, "input_data")
    return data if isinstance(data, Tensor) else UNKNOWN.with_marks(call.marks)
