"""Reading a backward function's parameters and what it returns."""

from __future__ import annotations

from msls.interpreter.facts.context import Returned
from msls.interpreter.facts.gradients import BackwardEvaluated
from msls.rules.bprop._flow import parameters_behind
from msls.rules.common.gradients import is_bare
from msls.rules.common.naming_conventions import names_forward_result, names_upstream_gradient
from msls.rules.report import Report
from msls.syntax import tree
from msls.values.base import Site, Value
from msls.values.objects import Function
from msls.values.signatures import Signature


def is_used(function: Function, name: str) -> bool:
    return bool(function.module.source.index.references(name, function.index))


def has_backward_form(backward: Signature, inputs: int) -> bool:
    """It takes `(*inputs, out, dout)`, and returns a gradient for each input, made from `dout`."""
    if len(backward.names) != inputs + 2 or not inputs:
        return False
    scope = backward.function.index
    results = [node.value for node in scope.nodes if isinstance(node, tree.Return)]
    return bool(results) and all(
        isinstance(result, tree.Display)
        and len(result.items) == inputs
        and backward.names[-1] in parameters_behind(scope, result)
        for result in results
    )


def intended_order(backward: Signature, forward: Signature | None) -> list[int] | None:
    """Where the names show parameters out of place: for each place, the parameter that belongs."""
    names = backward.names
    inputs = forward.names if forward else []
    count = len(names)
    if count < 3 or backward.function.takes_any_number or backward.required < count:
        return None
    placed = {inputs.index(name): n for n, name in enumerate(names) if name in inputs[: count - 2]}
    for place, fits in ((count - 1, names_upstream_gradient), (count - 2, names_forward_result)):
        matching = [n for n, name in enumerate(names) if fits(name) and name not in inputs]
        if len(matching) == 1:
            placed[place] = matching[0]
    function = backward.function
    read = [n for n, name in enumerate(names) if name not in inputs and is_used(function, name)]
    are_inputs_in_place = all(placed.get(n, n) == n for n in range(count - 2))
    # Of all but the inputs it reads the upstream gradient alone, whatever that is called.
    if read == [count - 1] and are_inputs_in_place:
        return None
    if len(read) == 1 and read[0] not in placed.values() and not are_inputs_in_place:
        placed.setdefault(count - 1, read[0])
    # One name alone proves little, unless it is `dout` or the like.
    if count - 1 not in placed and len(placed) < 2:
        return None
    others = (n for n in range(count) if n not in placed.values())
    order = [placed[place] if place in placed else next(others) for place in range(count)]
    misplaced = [place for place, n in placed.items() if place != n]
    return order if count - 1 in misplaced or len(misplaced) > 1 else None


def item_sites(returned: Returned) -> list[Site] | None:
    """Where each returned gradient is written, if they are written one by one."""
    site = returned.site
    if site is None or not isinstance(site.node, tree.Display):
        return [site] if site and is_bare(returned) else None
    starred = any(isinstance(item, tree.Starred) for item in site.node.items)
    return None if starred else [site.at(item) for item in site.node.items]


def is_wanted(report: Report, value: Value) -> bool:
    """Whether the `grad` being followed needs the gradient of this input."""
    return bool(value.marks & report.context.gradient)


def signature_fits(fact: BackwardEvaluated) -> bool:
    return fact.inputs is not None and fact.backward.accepts(len(fact.inputs) + 2)
