"""Inputs declared ahead of a call, whose dynamic axes become symbols."""

from __future__ import annotations

from dataclasses import replace

from msls.interpreter.facts.inputs import InputsDeclared, InputsGiven
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import model
from msls.interpreter.python import attributes
from msls.interpreter.state.inputs import DECLARED, DECLARED_WAS_USED, Declaration, as_data
from msls.values.arguments import Call, Native, made_up_call
from msls.values.base import UNKNOWN, Unknown, Value
from msls.values.dimensions import Dim, Polynomial, Symbol, example_of, of_symbol
from msls.values.objects import Instance, items_of
from msls.values.plain import NONE, is_none
from msls.values.signatures import signature_of
from msls.values.tensors import Role, Tensor

_LOSS = "mindspore.nn.LossBase"


def declare_for_cell(machine: MindSporeMachine, cell: Instance, call: Call) -> None:
    if call.positional and cell.is_a(_LOSS):
        # `Model` takes only the labels from here, so the first may be anything.
        call = call.replacing([UNKNOWN, *call.positional[1:]], call.keywords)
    declaration = Declaration("set_inputs", call)
    machine.heap.write(cell, DECLARED, declaration)
    construct = signature_of(attributes.method_of(machine, cell, "construct"))
    machine.emit(InputsDeclared(declaration, construct))

    def call_as_declared() -> None:
        if DECLARED_WAS_USED not in cell.slots:
            machine.call(cell, made_up_call(call.site))

    machine.coverage.postponed.append(call_as_declared)


def apply_to_cell(
    machine: MindSporeMachine, cell: Instance, construct: Value, call: Call, checked: bool = True
) -> Call:
    declaration = cell.slots.get(DECLARED)
    if not isinstance(declaration, Declaration):
        return call
    machine.heap.store(cell, DECLARED_WAS_USED, NONE)
    return apply(machine, declaration, construct, call, checked)


@model("mindspore.enable_dynamic")
def _enable_dynamic(machine: MindSporeMachine, specs: Call) -> Value:
    declaration = Declaration("enable_dynamic", specs)

    def decorate(decoration: Call) -> Value:
        function = decoration.get(0) or UNKNOWN
        machine.emit(InputsDeclared(declaration, signature_of(function)))

        def run(call: Call) -> Value:
            if machine.context.compilation is not None:
                call = apply(machine, declaration, function, call)
            return machine.call(function, call)

        return Native(run, function)

    return Native(decorate)


def input_signature(options: Call) -> Declaration | None:
    specs = options.get(None, "input_signature")
    if specs is None or is_none(specs):
        return None
    items = (specs,) if isinstance(specs, Tensor) else items_of(specs)
    site = options.site_of(None, "input_signature") or options.site
    return Declaration("input_signature", Call(site, items or (), more_positional=items is None))


def apply(
    machine: MindSporeMachine,
    declaration: Declaration,
    function: Value,
    call: Call,
    checked: bool = True,
) -> Call:
    """The call as its callee sees it: each declared dynamic axis is a symbol."""
    signature = signature_of(function)
    declared = declaration.call
    # A method's receiver is not declared.
    is_method = bool(signature and signature.function.owner and not signature.bound)
    specs: dict[int | str, Value] = dict(enumerate(declared.positional, is_method))
    for name, spec in declared.keywords.items():
        position = signature.names.index(name) if signature and name in signature.names else None
        place = call.place(position, name)
        specs[name if place is None else place] = spec
    if call.more_positional and not call.values and declared.is_complete and not declared.keywords:
        return Call(call.site, map(as_data, declared.positional))
    if checked:
        machine.emit(InputsGiven(declaration, specs, call))
    batches: dict[Dim, Symbol] = {}
    positional = [_as_declared(v, specs.get(n), batches) for n, v in enumerate(call.positional)]
    keywords = {n: _as_declared(v, specs.get(n), batches) for n, v in call.keywords.items()}
    return call.replacing(positional, keywords)


def _as_declared(given: Value, spec: Value | None, batches: dict[Dim, Symbol]) -> Value:
    if not isinstance(spec, Tensor) or spec.role is not Role.PLACEHOLDER or spec.shape is None:
        return given
    if not isinstance(given, Tensor):
        return as_data(spec).with_marks(given.marks) if isinstance(given, Unknown) else given
    sizes = given.shape if given.shape is not None else (None,) * len(spec.shape)
    if len(sizes) != len(spec.shape):
        return given
    dims: list[Dim] = []
    for declared, size in zip(spec.shape, sizes):
        is_dynamic = isinstance(size, Polynomial) and size.is_declared
        if not isinstance(declared, Polynomial) or is_dynamic:
            dims.append(declared if size is None else size)
            continue
        symbol = replace(declared.symbols[0], example=example_of(size))
        # Inputs that come with one batch size have one batch axis.
        dims.append(of_symbol(batches.setdefault(size, symbol) if symbol.is_batch else symbol))
    return Tensor(tuple(dims), given.dtype or spec.dtype, given.origin).with_marks(given.marks)
