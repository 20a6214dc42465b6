"""Holds a value against an attribute's type, and converts it."""

from __future__ import annotations

from typing import NamedTuple

from msls.fixes.expressions import only_item, token_between
from msls.fixes.fix import Fix, MaybeChange, replace, surround
from msls.knowledge.api.symbols import TENSOR
from msls.knowledge.behaviours import LIST_VALUE_TYPES, SCALAR_VALUE_TYPES
from msls.rules.wording import kind_of
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import content_of, items_of
from msls.values.plain import scalar_kind
from msls.values.tensors import Tensor

SCALAR = Text("a Python {kind}", " Python 的 {kind}")
SEQUENCE = Text("a Python list or tuple of {kind}", "由 {kind} 组成的 Python 列表或元组")
HOLDING = Text("one that holds {item}", "含有{item}的序列")
CONVERT = Text("pass {need}", "传入{need}")


class Mismatch(NamedTuple):
    need: Text
    have: Text
    fix: Fix


def mismatch(value: Value, value_type: str | None, written: Site | None) -> Mismatch | None:
    wants_list = value_type in LIST_VALUE_TYPES
    kind = (LIST_VALUE_TYPES if wants_list else SCALAR_VALUE_TYPES).get(value_type or "")
    have = _wrong_kind(value, kind, wants_list) if kind else None
    if have is None:
        return None
    need = (SEQUENCE if wants_list else SCALAR).format(kind=kind)
    change = written and _convert(written, value, kind, wants_list)
    return Mismatch(need, have, Fix(CONVERT.format(need=need), change))


def _wrong_kind(value: Value, kind: str, wants_list: bool) -> Text | None:
    """What the value is, if that is surely not what is wanted."""
    if wants_list and content_of(value) is not None:
        wrong = next(
            (item for item in items_of(value) or () if _wrong_kind(item, kind, False)), None
        )
        return HOLDING.format(item=kind_of(wrong)) if wrong else None
    is_wrong_scalar = scalar_kind(value) is not None and (wants_list or scalar_kind(value) != kind)
    is_wrong = is_wrong_scalar or isinstance(value, Tensor) or content_of(value) is not None
    return kind_of(value) if is_wrong else None


def _convert(site: Site, value: Value, kind: str | None, wants_list: bool) -> MaybeChange:
    node = site.node
    if isinstance(value, Tensor):
        return _unwrap_tensor(site, value, wants_list)
    if wants_list:
        return surround(site, "[", "]") if scalar_kind(value) == kind else None
    if len(items_of(value) or ()) == 1:
        return only_item(site)
    if kind == "int" and isinstance(node, tree.Binary) and node.operator == "/":
        return replace(token_between(site, "/", node.left.end, node.right.start), "//")
    is_number = scalar_kind(value) in ("int", "float", "bool") and kind != "str"
    return surround(site, f"{kind}(", ")") if is_number else None


def _is_made_by(tensor: Tensor, call: tree.Call) -> bool:
    """Whether `call` is one of `Tensor`, from which this tensor comes."""
    step = tensor.derivation
    while step and step.site.node is not call and step.inputs:
        step = step.inputs[0].derivation
    return step is not None and step.site.node is call and step.operator == TENSOR


def _unwrap_tensor(site: Site, tensor: Tensor, wants_list: bool) -> MaybeChange:
    """`Tensor(data)`, with any casts after it, gives way to its data."""
    node = site.node
    while (
        isinstance(node, tree.Call)
        and isinstance(node.function, tree.Attribute)
        and node.function.name in ("astype", "to")
    ):
        node = node.function.value
    if not (isinstance(node, tree.Call) and node.arguments and _is_made_by(tensor, node)):
        return None
    data = site.at(node.arguments[0].value)
    if isinstance(data.node, tree.Call) or tensor.shape is None or len(tensor.shape) > 1:
        return None
    if wants_list:
        return replace(site, data.text if tensor.shape else f"[{data.text}]")
    if isinstance(data.node, tree.Display) and len(data.node.items) == 1:
        return replace(site, data.at(data.node.items[0]).text)
    return None if tensor.shape else replace(site, data.text)
