"""`grad`, `value_and_grad` and `GradOperation`."""

from __future__ import annotations

from functools import partial

from msls.interpreter.facts.gradients import Differentiated, GradientBlocked, LeftForNumpy
from msls.interpreter.models import compilation, declared_inputs
from msls.interpreter.models.externals import keep_settings, notice_placeholders
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import method, model
from msls.interpreter.python import attributes
from msls.interpreter.state.inputs import as_data
from msls.interpreter.state.layers import settings_of
from msls.interpreter.state.parameters import identities_of
from msls.interpreter.state.results import GradientRequest, GradientResult
from msls.interpreter.state.training import WeightGradients
from msls.values.arguments import Call, Native, made_up_call
from msls.values.base import UNKNOWN, Mark, Site, Unknown, Value
from msls.values.constants import truth_of
from msls.values.objects import Instance, content_of, items_of
from msls.values.plain import FALSE, NONE, Const, TupleValue, as_int, is_none, marked
from msls.values.signatures import signature_of
from msls.values.tensors import Tensor

_GRAD_OPERATION = "mindspore.ops.GradOperation"


def _positions(value: Value) -> tuple[int, ...] | None:
    if is_none(value):
        return ()
    items = items_of(value) if isinstance(value, TupleValue) else (value,)
    numbers = [as_int(item) for item in items or (UNKNOWN,)]
    return None if None in numbers else tuple(n for n in numbers if n is not None)


def _request(api: str, machine: MindSporeMachine, call: Call) -> Value:
    weights = call.get(2, "weights")
    request = GradientRequest(
        api,
        call,
        call.get(0, "fn") or UNKNOWN,
        _positions(call.get(1, "grad_position") or Const(0)),
        None if is_none(weights) else weights,
        truth_of(call.get(3, "has_aux") or FALSE),
        bool(truth_of(call.get(5, "sens_param") or FALSE)),
    )
    return Native(partial(_differentiate, machine, request), held=[request.function])


for _api in ("grad", "value_and_grad"):
    model(f"mindspore.{_api}")(partial(_request, _api))


@method(f"{_GRAD_OPERATION}.__init__")
def _init_operation(machine: MindSporeMachine, operation: Instance, call: Call) -> Value:
    keep_settings(machine, _GRAD_OPERATION, operation, call)
    return NONE


@method(f"{_GRAD_OPERATION}.__call__")
def _call_operation(machine: MindSporeMachine, operation: Instance, made: Call) -> Value:
    settings = settings_of(operation) or {}
    get_all, by_list, sens = (
        truth_of(settings.get(name, UNKNOWN)) for name in ("get_all", "get_by_list", "sens_param")
    )
    if get_all is None or by_list is None or sens is None:
        return UNKNOWN

    def run(call: Call) -> Value:
        count = len(call.positional) - sens
        positions = tuple(range(count)) if get_all else () if by_list else (0,)
        weights = (made.get(1, "weights") or UNKNOWN) if by_list else None
        function = made.get(0, "fn") or UNKNOWN
        request = GradientRequest("GradOperation", made, function, positions, weights, False, sens)
        return _differentiate(machine, request, call)

    return Native(run, held=made.values)


def _differentiate(machine: MindSporeMachine, request: GradientRequest, call: Call) -> Value:
    inputs = call
    if request.takes_sens:
        inputs = call.replacing(
            call.positional
            if call.more_positional or "sens" in call.keywords
            else call.positional[:-1],
            {name: value for name, value in call.keywords.items() if name != "sens"},
        )
        if lacks_sens(machine, request, call):
            inputs = made_up_call(call.site)
    wanted = request.positions or ()
    arguments = [
        marked(value.with_marks(0), Mark.DIFFERENTIATED_INPUT if position in wanted else 0)
        for position, value in enumerate(inputs.positional)
    ]
    marks = Mark.DIFFERENTIATED_INPUT | (Mark.WEIGHT if request.weights else 0)
    notice_placeholders(machine, inputs)
    inputs = inputs.replacing(map(as_data, arguments))
    machine.training.scaled = None
    output = trace_gradient(
        machine, request.function, inputs, marks, request.call.site, request.has_aux
    )
    with machine.under(compilation.by_global_mode(machine, request.function)):
        machine.emit(Differentiated(request, call, output))
    result = _result(request, call, output.with_marks(0))
    _note_weight_gradients(machine, result)
    return result


@model("mindspore.vjp")
def _vjp(machine: MindSporeMachine, call: Call) -> Value:
    inputs = call.replacing(call.positional[1:], {}, shift=-1)
    context = compilation.by_global_mode(machine, None)
    compilation.run_compiled(machine, call.get(0, "fn") or UNKNOWN, inputs, context)
    return UNKNOWN


def lacks_sens(machine: MindSporeMachine, request: GradientRequest, call: Call) -> bool:
    """Whether the function takes every argument of the call, so that none is left for `sens`."""
    function = request.function
    if isinstance(function, Instance):
        function = attributes.method_of(machine, function, "construct") or UNKNOWN
    signature, count = signature_of(function), len(call.positional)
    return bool(
        signature and call.is_complete and not call.keywords and signature.required == count > 0
    )


def trace_gradient(
    machine: MindSporeMachine,
    function: Value,
    call: Call,
    marks: int,
    request: Site,
    has_aux: bool | None,
) -> Value:
    """Call `function` while a gradient is taken for the values with `marks`."""
    context = compilation.by_global_mode(machine, function)._replace(gradient=marks)
    if isinstance(function, Instance) and machine.context.compilation is None:
        call = declared_inputs.apply_to_cell(machine, function, UNKNOWN, call, checked=False)
    first_barrier = len(machine.gradients.barriers)
    output = compilation.run_compiled(machine, function, call, context)
    outputs = items_of(output)
    with machine.under(context):
        for number, cause in enumerate(machine.gradients.barriers[first_barrier:], first_barrier):
            # What NumPy works out beside the loss is a metric, with or without `has_aux`.
            is_first_only = has_aux is not False or (outputs and isinstance(cause, LeftForNumpy))
            loss = (outputs or [UNKNOWN])[0] if is_first_only else output
            if loss.marks & Mark.FIRST_BARRIER << number:
                machine.emit(GradientBlocked(cause, request))
    return output


def _result(request: GradientRequest, call: Call, output: Value) -> Value:
    returns_ids = truth_of(request.call.get(4, "return_ids") or FALSE) is not False
    if request.api == "GradOperation" and request.positions == ():
        return _of_weights(request)
    if request.api == "GradOperation" or returns_ids or request.has_aux is None:
        return UNKNOWN
    gradients = _gradients(request, call)
    outputs = items_of(output)
    if request.api == "value_and_grad":
        if isinstance(output, TupleValue) and outputs is not None:
            output = GradientResult(outputs, request, "outputs")
        return GradientResult((output, gradients), request, "value and gradients")
    if request.has_aux:
        auxiliary = TupleValue(outputs and outputs[1:])
        return GradientResult((gradients, auxiliary), request, "gradients and auxiliary outputs")
    return gradients


def _gradients(request: GradientRequest, call: Call) -> Value:
    if request.positions is None:
        return UNKNOWN
    inputs = [call.get(position) if position >= 0 else None for position in request.positions]
    each = [v.derived(v.shape) if isinstance(v, Tensor) else UNKNOWN for v in inputs]
    if not each:
        return _of_weights(request)
    of_inputs = (
        each[0] if len(each) == 1 else GradientResult(tuple(each), request, "input gradients")
    )
    if request.weights is None:
        return of_inputs
    if isinstance(request.weights, Unknown):
        return UNKNOWN
    return GradientResult((of_inputs, _of_weights(request)), request, "input and weight gradients")


def _of_weights(request: GradientRequest) -> Value:
    weights = content_of(request.weights)
    if weights is None or weights.items == ():
        return UNKNOWN
    each = weights.items and tuple(
        Tensor(weight.shape, weight.dtype) if isinstance(weight, Tensor) else UNKNOWN
        for weight in weights.items
    )
    gradients = WeightGradients(each, request.call.site)
    gradients.request, gradients.weights = request, identities_of(weights)
    return gradients


def _note_weight_gradients(machine: MindSporeMachine, result: Value) -> None:
    for part in (result, *(items_of(result) or ())):
        if isinstance(part, WeightGradients):
            part.scaled, machine.training.gradients = machine.training.scaled, part
