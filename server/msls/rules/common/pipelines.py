"""Fixes that go into a data set's pipeline, for faults that show only in the network."""

from __future__ import annotations

from typing import Optional

from msls.fixes.expressions import with_suffix
from msls.fixes.fix import Fix, MaybeChange, combine, replace, surround, transform
from msls.fixes.imports import Spelling, imported_as
from msls.fixes.statements import enclosing
from msls.interpreter.state.data_sets import ColumnDerivation, Layout
from msls.knowledge.data_sets import MODULE
from msls.rules.report import Note, Report
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.tensors import Tensor

_MAX_STEPS = 64

_ADD = Text("add `{transform}` to the pipeline", "在数据管道中加入 `{transform}`")
_CAST = Text("cast the column to {dtype} in the pipeline", "在数据管道中把该列转换为 {dtype}")
_CHANNELS_LAST = Text(
    "the column `{name}` leaves the pipeline with its channels last",
    "`{name}` 列离开数据管道时通道在最后一个轴",
)
_NOT_BATCHED = Text("this data set is never batched", "该数据集没有经过 batch")
_BATCHED_TWICE = Text("this batches rows that are batches already", "此处对已成批的数据再次 batch")

Cause = Optional[tuple[Note, Optional[Fix]]]


def column_behind(tensor: Tensor, of_dtype: bool = False) -> ColumnDerivation | None:
    """The column that gave `tensor` its shape or, if `of_dtype`, its dtype."""
    for _ in range(_MAX_STEPS):
        step = tensor.derivation
        if step is None or isinstance(step, ColumnDerivation):
            return step
        kept = (
            each
            for each in step.inputs
            if (each.dtype == tensor.dtype if of_dtype else each.shape == tensor.shape)
        )
        if (source := next(kept, None)) is None:
            return None
        tensor = source
    return None


def spell_transform(report: Report, beside: Site, name: str) -> Spelling:
    """As the call at `beside` spells its own, if that is a transform of the same module."""
    callee = beside.node.function if isinstance(beside.node, tree.Call) else None
    family, _, last = name.partition(".")
    if isinstance(callee, tree.Attribute):
        module = imported_as(report.query.api, beside.at(callee.value)) or ""
        if module.startswith(f"{MODULE}.{family}"):
            return Spelling(f"{beside.at(callee.value).text}.{last}", surround(beside, "", ""))
    return report.spell(beside, f"{MODULE}.{name}")


def beside_transform(neighbour: Site, text: str, after: bool) -> MaybeChange:
    """Put `text` next to a transform that is written in a list, or alone in a `map`."""
    holders = [node for node in enclosing(neighbour)[:-1] if not isinstance(node, tree.Argument)]
    holder = holders[-1] if holders else None
    if isinstance(holder, tree.Display) and neighbour.node in holder.items:
        place = holder.items.index(neighbour.node) + after
        return transform(neighbour.at(holder), "insert_items", place, text)
    callee = holder.function if isinstance(holder, tree.Call) else None
    if not isinstance(callee, tree.Attribute) or callee.name != "map":
        return None
    return surround(neighbour, *(("[", f", {text}]") if after else (f"[{text}, ", "]")))


def _appended(report: Report, given: ColumnDerivation, name: str, dtype: str = "") -> MaybeChange:
    """One more transform for the column, before it is batched."""
    column, data_set = given.column, given.rows.data_set

    def call_at(site: Site) -> tuple[str, MaybeChange]:
        spelling = spell_transform(report, site, name)
        if not dtype:
            return f"{spelling.text}()", spelling.import_change
        kind = report.spell(site, f"mindspore.{dtype}")
        return f"{spelling.text}({kind.text})", combine(spelling.import_change, kind.import_change)

    if (last := column.last_transform) is not None:
        text, imports = call_at(last)
        if change := combine(beside_transform(last, text, after=True), imports):
            return change
    end, called = (data_set.origin if data_set.step else None), column.name
    if column.batching:
        site, called = column.batching.call.site, column.batching.name
        callee = site.node.function if isinstance(site.node, tree.Call) else None
        end = site.at(callee.value) if isinstance(callee, tree.Attribute) else None
    elif data_set.batches != 0 or data_set.step == "split":
        return None
    if end is None:
        return None
    text, imports = call_at(end)
    return combine(with_suffix(end, f'.map({text}, "{called}")'), imports)


def channels_last_cause(report: Report, tensor: Tensor, channels: int) -> Cause:
    """For a layer that wants `channels` on axis 1."""
    given, shape = column_behind(tensor), tensor.shape or ()
    if given is None or len(shape) != 4 or shape[3] != channels:
        return None
    column = given.column
    if column.layout is Layout.CHW:
        return None
    note = (column.last_transform or column.origin, _CHANNELS_LAST.format(name=column.name))
    change = _appended(report, given, "vision.HWC2CHW") if column.batching else None
    return note, Fix(_ADD.format(transform="HWC2CHW"), change, reaches_out=True)


def batching_cause(tensor: Tensor, rank: int) -> Note | None:
    """For a layer that wants `rank` axes."""
    given = column_behind(tensor)
    if given is None or tensor.shape is None:
        return None
    data_set, batching = given.rows.data_set, given.column.batching
    if data_set.batches == 0 and len(tensor.shape) + 1 == rank:
        return data_set.origin, _NOT_BATCHED
    is_twice = data_set.batches == 2 and len(tensor.shape) - 1 == rank
    return (batching.call.site, _BATCHED_TWICE) if is_twice and batching else None


def _retyped(report: Report, cast: Site, dtype: str) -> MaybeChange:
    """If it is a `TypeCast`."""
    node = cast.node
    if not isinstance(node, tree.Call) or len(node.arguments) != 1:
        return None
    if not (imported_as(report.query.api, cast.at(node.function)) or "").endswith(".TypeCast"):
        return None
    kind = report.spell(cast, f"mindspore.{dtype}")
    return combine(replace(cast.at(node.arguments[0].value), kind.text), kind.import_change)


def cast_in_pipeline(report: Report, tensor: Tensor, dtype: str) -> Fix | None:
    given = column_behind(tensor, of_dtype=True)
    if given is None:
        return None
    origin, name = given.column.origin, "bool_" if dtype == "bool" else dtype
    change = _retyped(report, origin, name) if origin else None
    change = change or _appended(report, given, "transforms.TypeCast", name)
    return Fix(_CAST.format(dtype=dtype), change, reaches_out=True)
