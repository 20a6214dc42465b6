"""Reading a backward function's parameters and what it returns."""

from __future__ import annotations

import re

from msls.interpreter.facts.context import Returned
from msls.interpreter.facts.gradients import BackwardEvaluated
from msls.rules.common.gradients import is_bare
from msls.rules.report import Report
from msls.syntax import tree
from msls.values.base import Site, Value
from msls.values.objects import Function
from msls.values.signatures import Signature

_UPSTREAM = re.compile(
    r"(?i)_?(?:(?:d|g|grad)_?(?:out|output)s?|(?:out|output)_?grads?|d[yz]|grads?)"
)
_RESULT = re.compile(r"(?i)_?(?:out|output|result)s?")


def names_upstream_gradient(name: str) -> bool:
    return bool(_UPSTREAM.fullmatch(name))


def names_forward_result(name: str) -> bool:
    return bool(_RESULT.fullmatch(name))


def is_used(function: Function, name: str) -> bool:
    body = function.body or (function.node,)
    return any(isinstance(n, tree.Name) and n.id == name for top in body for n in tree.walk(top))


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
