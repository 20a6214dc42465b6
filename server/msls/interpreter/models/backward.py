"""Running an operator's own backward function beside its forward one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msls.interpreter import attributes, calls
from msls.interpreter.barriers import behind_barrier
from msls.interpreter.context import Returned
from msls.interpreter.facts import BackwardEvaluated, BackwardMissing, OperatorKind, WeightUse
from msls.interpreter.machine import Machine
from msls.interpreter.records import Signature, signature_of
from msls.values.arguments import Call, made_up_call
from msls.values.base import UNKNOWN, Value
from msls.values.heap import Junction
from msls.values.objects import Instance
from msls.values.plain import marked


@contextmanager
def _watching_weights(machine: Machine) -> Iterator[list[WeightUse]]:
    outer = machine.weight_uses
    uses = machine.weight_uses = []
    try:
        yield uses
    finally:
        machine.weight_uses = outer


def run_cell(machine: Machine, cell: Instance, construct: Value, call: Call) -> Value:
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
    machine.notice(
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
    machine: Machine,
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
    machine: Machine,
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
        machine.notice(
            BackwardEvaluated(kind, owner, backward, None, written, inputs, output, returns)
        )
    return output
