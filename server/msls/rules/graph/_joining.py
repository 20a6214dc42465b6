"""Which two values a graph cannot join. Shapes may differ: they join into a dynamic one."""

from __future__ import annotations

from typing import NamedTuple

from msls.fixes.fix import Fix, combine, replace
from msls.knowledge import behaviours
from msls.knowledge.dtypes import FLOATS
from msls.knowledge.effects import Behaviour
from msls.rules.common.casts import cast, width_of
from msls.rules.report import Report
from msls.rules.wording import kind_of
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Value
from msls.values.objects import content_of, items_of
from msls.values.plain import Const, is_none, scalar_kind
from msls.values.tensors import Role, Tensor

TYPED = Text("a {dtype} Tensor", " {dtype} 的 Tensor")
AS_TENSOR = Text("make the number a Tensor", "把该数字改为 Tensor")
CAST = Text("cast the {dtype} one to {other}", "把 {dtype} 的一方转换为 {other}")

_MAX_NESTING = 4


class Clash(NamedTuple):
    first: Value
    second: Value
    behaviour: Behaviour

    def describe(self, value: Value) -> Text:
        is_typed = isinstance(value, Tensor) and value.dtype
        return (
            TYPED.format(dtype=value.dtype)
            if is_typed and isinstance(value, Tensor)
            else kind_of(value)
        )


def _family(value: Value) -> str | None:
    if isinstance(value, Tensor):
        return None if value.role is Role.NUMPY else "tensor"
    if scalar_kind(value) in ("int", "float", "bool"):
        return "number"
    return (
        "None"
        if is_none(value)
        else type(value).__name__
        if content_of(value) is not None
        else None
    )


def clash_of(first: Value, second: Value, report: Report, depth: int = 0) -> Clash | None:
    families = {_family(first), _family(second)}
    if None in families:
        return None
    if "None" in families:
        compilation = report.context.compilation
        is_strict = compilation is not None and compilation.strict
        behaviour = behaviours.RAISES_IN_GRAPH if is_strict else behaviours.RAISES_IN_GRAPH_ON_2_0
        return Clash(first, second, behaviour) if "tensor" in families else None
    if families == {"tensor", "number"}:
        return Clash(first, second, behaviours.NUMBER_JOINED_WITH_A_TENSOR)
    if len(families) > 1:
        return (
            Clash(first, second, behaviours.RAISES_IN_GRAPH)
            if "tensor" in families or "number" not in families
            else None
        )
    if isinstance(first, Tensor) and isinstance(second, Tensor):
        differ = first.dtype and second.dtype and first.dtype != second.dtype
        return Clash(first, second, behaviours.RAISES_IN_GRAPH) if differ else None
    left, right = items_of(first) or (), items_of(second) or ()
    pairs = zip(left, right) if len(left) == len(right) and depth < _MAX_NESTING else ()
    return next(filter(None, (clash_of(a, b, report, depth + 1) for a, b in pairs)), None)


def joinable(clash: Clash, report: Report) -> list[Fix | None]:
    """Of two dtypes, either may be the wrong one. The cast that loses nothing goes first."""
    function, (first, second) = report.query.frame.function, clash[:2]
    if not (function and isinstance(first, Tensor) and isinstance(second, Tensor)):
        return [_number_as_tensor(clash, report)]
    narrow, wide = sorted((first, second), key=lambda each: width_of(each.dtype))
    return [
        Fix(CAST.format(dtype=own.dtype, other=other.dtype), cast(report, site, other.dtype))
        for own, other in ((narrow, wide), (wide, narrow))
        if (site := own.origin) and other.dtype and function.site.contains(site)
        if isinstance(site.node, (tree.Call, tree.Binary))
    ]


def _number_as_tensor(clash: Clash, report: Report) -> Fix | None:
    function = report.query.frame.function
    for number, tensor in (clash[:2], clash[1::-1]):
        site = number.origin if isinstance(number, Const) and not is_none(number) else None
        if (
            site
            and function
            and function.site.contains(site)
            and isinstance(tensor, Tensor)
            and tensor.dtype in FLOATS
        ):
            make, dtype = (
                report.spell(site, f"mindspore.{name}") for name in ("Tensor", tensor.dtype)
            )
            change = replace(site, f"{make.text}({site.text}, {dtype.text})")
            return Fix(AS_TENSOR, combine(change, make.import_change, dtype.import_change))
    return None
