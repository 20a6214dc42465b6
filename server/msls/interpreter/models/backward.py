"""Running an operator's own backward function beside its forward one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msls.interpreter.facts.context import Returned
from msls.interpreter.facts.gradients import (
    BackwardEvaluated,
    BackwardMissing,
    OperatorKind,
    WeightUse,
)
from msls.interpreter.models.barriers import behind_barrier
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python import attributes, calls
from msls.values.arguments import Call, made_up_call
from msls.values.base import UNKNOWN, Value
from msls.values.heap import Junction
from msls.values.objects import Instance
from msls.values.plain import marked
from msls.values.signatures import Signature, signature_of


@contextmanager
def _watching_weights(machine: MindSporeMachine) -> Iterator[list[WeightUse]]:
    outer = machine.gradients.weight_uses
    uses = machine.gradients.weight_uses = []
    try:
        yield uses
    finally:
        machine.gradients.weight_uses = outer


def run_cell(machine: MindSporeMachine, cell: Instance, construct: Value, call: Call) -> Value:
    backward = signature_of(attributes.method_of(machine, cell, "bprop"))
    if backward is None:
        return machine.call(construct, call)
    # No gradient is traced through a construct that has a bprop.
    with (
        _watching_weights(machine) as forward_uses,
        machine.under(machine.context._replace(gradient=0)),
    ):
        output = machine.call(construct, call).with_marks(0)
    forward = signature_of(construct)
    inputs = _inputs_in_order(forward, call)
    with _watching_weights(machine) as backward_uses:
        returns = run_backward(machine, backward, call, inputs, output)
    written = call if call.is_written and call.is_complete else None
    machine.emit(
        BackwardEvaluated(
            OperatorKind.CELL, cell, backward, forward, written, inputs, output, returns,
            forward_uses, backward_uses,
        )
    )  # fmt: skip
    return marked(output, call.marks)


def _inputs_in_order(forward: Signature | None, call: Call) -> tuple[Value, ...] | None:
    if not (call.is_written and call.is_complete):
        if forward is None or forward.function.takes_any_number:
            return None
        unknown = (UNKNOWN,) * (len(forward.names) - len(call.positional))
        return (*call.positional, *unknown)
    # Keywords are understood where they fill the next positions.
    following = (forward.names if forward else [])[len(call.positional) :][: len(call.keywords)]
    if set(following) != set(call.keywords):
        return None
    return (*call.positional, *(call.keywords[name] for name in following))


def run_backward(
    machine: MindSporeMachine,
    backward: Signature,
    call: Call,
    inputs: tuple[Value, ...] | None,
    output: Value,
) -> Sequence[Returned]:
    """With a signature that does not fit, the body is still checked, on Unknown arguments."""
    if inputs is not None and backward.accepts(len(inputs) + 2):
        arguments = made_up_call(call.site, *backward.bound, *inputs, output, output, complete=True)
    else:
        arguments = made_up_call(call.site, *backward.bound)
    junction = Junction(machine.heap)
    with machine.under(machine.context._replace(gradient=0)):
        returns = calls.run_function(machine, backward.function, arguments)
    junction.abandon()
    return returns


def finish_operator(
    machine: MindSporeMachine,
    kind: OperatorKind,
    owner: Instance,
    bprop: Value | None,
    call: Call,
    output: Value,
) -> Value:
    """Check the backward side of a call of a custom operator. `bprop` is None if it has none."""
    output = marked(output, call.marks)
    if bprop is None:
        missing = BackwardMissing(kind, owner, call, bool(call.marks & machine.context.gradient))
        return behind_barrier(machine, output, missing)
    if backward := signature_of(bprop):
        written = call if call.is_written and call.is_complete and not call.keywords else None
        inputs = written.positional if written else None
        returns = run_backward(machine, backward, call, inputs, output)
        machine.emit(
            BackwardEvaluated(kind, owner, backward, None, written, inputs, output, returns)
        )
    return output
