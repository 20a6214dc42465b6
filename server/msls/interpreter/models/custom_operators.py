"""`ops.Custom`, `CustomRegOp` and Primitives written in Python."""

from __future__ import annotations

from collections.abc import Sequence

from msls.interpreter.facts.context import Returned
from msls.interpreter.facts.custom_operators import (
    CustomCalled,
    CustomCreated,
    Inferred,
    RegistrationExtended,
    RegistrationNamed,
)
from msls.interpreter.facts.gradients import BackwardEvaluated, BpropGetterCalled, OperatorKind
from msls.interpreter.models import backward, externals
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import method, model
from msls.interpreter.python import attributes, calls
from msls.interpreter.state.custom_operators import (
    CUSTOM,
    IS_KERNEL,
    PRIMITIVE_ATTRIBUTES,
    PYTHON_BASES,
    REG_OP,
    STEP_PARAMETERS,
    CustomOperator,
    RegInfo,
    Step,
    is_python_primitive,
)
from msls.knowledge.api import PRIMITIVE
from msls.values.arguments import Call, Native, made_up_call
from msls.values.base import UNKNOWN, Value
from msls.values.join import join_all
from msls.values.objects import (
    CONTENT,
    OPEN,
    Class,
    Entries,
    Function,
    Instance,
    ListValue,
    Mro,
    items_of,
)
from msls.values.plain import NONE, TRUE, Const, DType, TupleValue, as_dim, as_str, of_shape
from msls.values.sequences import with_entry
from msls.values.signatures import signature_of
from msls.values.tensors import Role, Tensor


@method(f"{REG_OP}.__init__")
def _start_chain(machine: MindSporeMachine, builder: Instance, call: Call) -> Value:
    machine.heap.write(builder, "op_name", call.get(0, "op_name"))
    machine.heap.write(builder, CONTENT, TupleValue(()))
    return NONE


def _steps(builder: Instance) -> tuple[Step, ...] | None:
    items = items_of(builder.slots.get(CONTENT))
    steps = tuple(item for item in items or () if isinstance(item, Step))
    return steps if items is not None and len(steps) == len(items) else None


def _register_step(name: str) -> None:
    @method(f"{REG_OP}.{name}")
    def extend(machine: MindSporeMachine, builder: Instance, call: Call) -> Value:
        step, earlier = Step(name, call), _steps(builder)
        machine.emit(RegistrationExtended(step, earlier))
        machine.heap.write(
            builder, CONTENT, TupleValue(None if earlier is None else (*earlier, step))
        )
        return builder


for _name in STEP_PARAMETERS:
    _register_step(_name)


@method(f"{REG_OP}.get_op_info")
def _finish_chain(machine: MindSporeMachine, builder: Instance, call: Call) -> Value:
    info = RegInfo(_steps(builder), call, builder.slots.get("op_name"))
    machine.emit(RegistrationNamed(info, info))
    return info


def _sets_on_function(machine: MindSporeMachine, name: str, value: Value) -> Native:
    def decorate(call: Call) -> Value:
        function = call.get(0) or UNKNOWN
        if isinstance(function, Function):
            machine.heap.write(function, name, value)
        return function

    return Native(decorate)


@model("mindspore.ops.custom_info_register")
def _custom_info_register(machine: MindSporeMachine, call: Call) -> Value:
    infos = TupleValue(call.positional if call.is_complete else None)
    return _sets_on_function(machine, "reg_info", infos)


@model("mindspore.ops.kernel", "mindspore.ops.ms_kernel")
def _kernel(machine: MindSporeMachine, call: Call) -> Value:
    decorate = _sets_on_function(machine, IS_KERNEL, TRUE)
    function = call.get(0, "fn")
    return decorate if function is None else decorate.run(Call(call.site, [function]))


@method("mindspore.ops.Custom.__init__")
def _init_custom(machine: MindSporeMachine, owner: Instance, call: Call) -> Value:
    operator = CustomOperator(call, ())
    function, given = operator.get("func"), operator.get("reg_info")
    if given is None and isinstance(function, Function):
        given = function.slots.get("reg_info")
    operator = CustomOperator(call, () if given is None else items_of(given) or (given,))
    machine.heap.write(owner, CUSTOM, operator)
    machine.emit(CustomCreated(operator, owner))
    if info := operator.reg_info:
        machine.emit(RegistrationNamed(info, operator))
    for role in ("shape", "dtype"):
        _infer(machine, role, owner, operator.get(f"out_{role}"), None)
    _check_backward_alone(machine, operator, owner)
    return NONE


def _check_backward_alone(
    machine: MindSporeMachine, operator: CustomOperator, owner: Instance
) -> None:
    bprop, forward = signature_of(operator.get("bprop")), signature_of(operator.get("func"))
    if bprop is None:
        return
    # Of other kinds of function, some parameters are outputs or attributes.
    plain = forward is not None and operator.func_type in (None, "pyfunc", "hybrid")
    forward = forward if plain and forward and not forward.function.takes_any_number else None
    inputs = forward and (UNKNOWN,) * len(forward.names)
    returns = backward.run_backward(machine, bprop, operator.call, inputs, UNKNOWN)
    machine.emit(
        BackwardEvaluated(
            OperatorKind.CUSTOM, owner, bprop, forward, None, inputs, UNKNOWN, returns
        )
    )


@method("mindspore.ops.Custom.__call__")
def _call_custom(machine: MindSporeMachine, owner: Instance, call: Call) -> Value:
    operator = CUSTOM.of(owner)
    if operator is None:
        return UNKNOWN.with_marks(call.marks)
    machine.emit(CustomCalled(operator, owner, call))
    shape = _infer(
        machine, "shape", owner, operator.get("out_shape"), call, _computed(machine, operator, call)
    )
    dtype = _infer(machine, "dtype", owner, operator.get("out_dtype"), call)
    bprop = owner.slots.get("bprop") or _own_bprop(machine, owner, call) or operator.get("bprop")
    if bprop is None and operator.func_type not in ("pyfunc", "aot"):
        bprop = UNKNOWN  # a hybrid kernel is differentiated automatically
    output = _output(shape, dtype)
    return backward.finish_operator(machine, OperatorKind.CUSTOM, owner, bprop, call, output)


def _computed(machine: MindSporeMachine, operator: CustomOperator, call: Call) -> Value | None:
    """What a pyfunc returns for these inputs, which it gets as NumPy arrays."""
    function = operator.get("func")
    if operator.func_type not in (None, "pyfunc") or not isinstance(function, Function):
        return None
    arrays = call.mapped(
        lambda v: Tensor(v.shape, v.dtype, role=Role.NUMPY) if isinstance(v, Tensor) else UNKNOWN
    )
    with machine.under(machine.context.eager()):
        return machine.call(function, arrays)


def _as_inferred(role: str, value: Value) -> Value:
    if role == "dtype":
        return DType(value.dtype if isinstance(value, Tensor) else None)
    if isinstance(value, Tensor):
        return ListValue(of_shape(value.shape))
    return UNKNOWN


def _infer(
    machine: MindSporeMachine,
    role: str,
    owner: Instance,
    given: Value | None,
    call: Call | None,
    computed: Value | None = None,
) -> Value:
    """Evaluate an infer function for a call or, with none, for inputs of unknown shape."""
    if given is None:
        return UNKNOWN
    signature = signature_of(given)
    returns: Sequence[Returned] = [Returned(given.origin, given)]
    if signature is not None:
        unknown = [Tensor(None, None)] * signature.required
        inputs = unknown if call is None or not call.is_complete else call.positional
        shapes = (_as_inferred(role, value) for value in inputs)
        arguments = made_up_call(signature.function.site, *signature.bound, *shapes, complete=True)
        with machine.under(machine.context.eager()._replace(inferring=True, gradient=0)):
            returns = calls.run_function(machine, signature.function, arguments)
    machine.emit(Inferred(role, owner, signature, call, returns, computed))
    return join_all([returned.value for returned in returns])


def _output(shape: Value, dtype: Value) -> Value:
    dtypes, shapes = items_of(dtype), items_of(shape)
    if dtypes is not None and shapes is not None and len(dtypes) == len(shapes) > 1:
        return TupleValue(tuple(map(_output, shapes, dtypes)))
    if not isinstance(dtype, DType):
        return UNKNOWN
    dims = None if shapes is None else tuple(as_dim(size) for size in shapes)
    known = dims and tuple(None if isinstance(dim, int) and dim < 0 else dim for dim in dims)
    return Tensor(known or None, dtype.name)


@method(f"{PRIMITIVE}.__call__")
def _call_primitive(machine: MindSporeMachine, owner: Instance, call: Call) -> Value:
    if not is_python_primitive(owner.mro):
        return externals.apply_builtin(machine, owner, call)
    written = call if call.is_written else None
    shape, dtype = (
        _infer(machine, role, owner, attributes.method_of(machine, owner, f"infer_{role}"), written)
        for role in ("shape", "dtype")
    )
    bprop = _own_bprop(machine, owner, call)
    # A Primitive that takes a built-in operator's name also takes its gradient.
    if bprop is None and (
        machine.api.symbol(f"mindspore.ops.{owner.class_name}") or OPEN in owner.slots
    ):
        bprop = UNKNOWN
    output = _output(shape, dtype)
    return backward.finish_operator(machine, OperatorKind.PRIMITIVE, owner, bprop, call, output)


@method(*(f"{base}.__init__" for base in PYTHON_BASES))
def _init_primitive(machine: MindSporeMachine, owner: Instance, call: Call) -> Value:
    name = as_str(call.get(0, "name"))
    if name is None or machine.api.symbol(f"mindspore.ops.{name}"):
        machine.heap.write(owner, OPEN, NONE)
    return NONE


def bprop_getter(machine: MindSporeMachine, mro: Mro) -> Value | None:
    """`get_bprop`, or what `bprop_getters.register` was given for this class."""
    own = attributes.class_attribute(machine, mro, "get_bprop")
    name = mro[0].name if isinstance(mro[0], Class) else ""
    return own or machine.gradients.bprop_getters.get(name)


def _own_bprop(machine: MindSporeMachine, owner: Instance, call: Call) -> Value | None:
    getter = bprop_getter(machine, owner.mro)
    if getter is None:
        return None
    with machine.under(machine.context.eager()):
        result = machine.call(getter, made_up_call(call.site, owner, complete=True))
    if signature := signature_of(getter, (owner,)):
        machine.emit(BpropGetterCalled(signature, result))
    return result


@model("*.bprop_getters.register")
def _register_bprop(machine: MindSporeMachine, registration: Call) -> Value:
    primitive = registration.get(0)
    name = primitive.name if isinstance(primitive, Class) else as_str(primitive)

    def decorate(call: Call) -> Value:
        getter = call.get(0) or UNKNOWN
        if name:
            machine.gradients.bprop_getters[name] = getter
        return getter

    return Native(decorate)


@method(f"{PRIMITIVE}.add_prim_attr")
def _add_prim_attr(machine: MindSporeMachine, owner: Instance, call: Call) -> Value:
    name = as_str(call.get(0, "name"))
    if name is None:
        machine.heap.write(owner, OPEN, NONE)
    else:
        added = PRIMITIVE_ATTRIBUTES.of(owner) or Entries({})
        value = call.get(1, "value") or NONE
        machine.heap.write(owner, PRIMITIVE_ATTRIBUTES, with_entry(added, Const(name), value))
    return owner


@method(
    *(f"{PRIMITIVE}.{name}" for name in ("shard", "set_device", "recompute", "init_prim_io_names"))
)
def _returns_itself(_: MindSporeMachine, owner: Instance, __: Call) -> Value:
    return owner
