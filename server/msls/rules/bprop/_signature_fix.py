"""Works out what each parameter of a misfit backward function was meant to be."""

from __future__ import annotations

from msls.fixes.fix import Fix, combine
from msls.fixes.parameters import set_parameters
from msls.fixes.statements import add_at_top_of
from msls.rules.bprop._shared import is_used
from msls.rules.common.naming_conventions import (
    names_autograd_context,
    names_forward_result,
    names_upstream_gradient,
)
from msls.rules.wording import listed
from msls.syntax import tree
from msls.text.language import Text
from msls.values.signatures import Signature

TITLE = Text("change the parameters to ({names})", "把参数改为 ({names})")


def complete_signature(backward: Signature, inputs: list[str], count: int) -> Fix | None:
    """`inputs` names the `count` forward inputs, or is empty."""
    function, old = backward.function, backward.parameters
    if not old or len(old) + len(backward.bound) < len(function.node.parameters):
        return None
    if any(parameter.default for parameter in old):
        return None
    places, left_over, is_sure = _assign_places(backward, inputs, count)
    unpacked = [name for name in left_over if is_used(function, name)] and left_over
    if unpacked:
        # One parameter for each output's gradient: they arrive as one tuple.
        unpacked = backward.names[count + 1 :]
        if len(unpacked) < 2 or not isinstance(function.node, tree.FunctionDef):
            return None
        places = dict(enumerate(backward.names[: count + 1]))
    fallbacks = [*(inputs or [f"x{n}" for n in range(count)]), "out", "dout"]
    names = [places.get(n) or _unused(name, backward.names) for n, name in enumerate(fallbacks)]
    change = set_parameters(function.site, backward.names, names)
    title = TITLE.format(names=listed(names))
    if unpacked:
        return Fix(
            title,
            combine(change, add_at_top_of(function.site, f"{listed(unpacked)} = {names[-1]}")),
        )
    return Fix(title, change, safe=is_sure)


def _assign_places(
    backward: Signature, inputs: list[str], count: int
) -> tuple[dict[int, str], list[str], bool]:
    places = {inputs.index(name): name for name in backward.names if name in inputs}
    rest = [name for name in backward.names if name not in inputs]
    if rest and names_autograd_context(rest[0]) and not is_used(backward.function, rest[0]):
        rest.pop(0)
    for place, fits in ((count + 1, names_upstream_gradient), (count, names_forward_result)):
        if (name := next(filter(fits, rest), None)) is not None:
            places[place] = name
            rest.remove(name)
    is_sure = not rest and count + 1 in places
    if (
        rest
        and count + 1 not in places
        and (len(rest) > count - len(places.keys() - {count}) or count in places)
    ):
        places[count + 1] = rest.pop()
    for place in range(count + 1):
        if rest and place not in places:
            places[place] = rest.pop(0)
    return places, rest, is_sure


def _unused(name: str, taken: list[str]) -> str:
    return name if name not in taken else _unused(f"{name}_", taken)
