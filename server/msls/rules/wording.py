"""Words that several rules need."""

from __future__ import annotations

from collections.abc import Iterable

from msls.knowledge.renames import public_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import DictValue, ListValue
from msls.values.plain import TupleValue, is_none, scalar_kind
from msls.values.tensors import Role, Tensor

VALUE_COMES_FROM = Text("the value comes from here", "该值来自此处")
WRITE = Text("write `{text}`", "改为 `{text}`")
CALLED_HERE = Text("it is called here", "在此处调用")
DECLARED_DYNAMIC = Text("the axis is declared dynamic here", "该轴在此处被声明为动态")

INPUT = Text("input", "输入")
OUTPUT = Text("output", "输出")
PARAMETER = Text("parameter", "参数")
GRADIENT = Text("gradient", "梯度")

_SCALARS = {
    "int": Text("an int", "整数"),
    "float": Text("a float", "浮点数"),
    "bool": Text("a bool", "布尔值"),
    "str": Text("a string", "字符串"),
}
_MAX_QUOTED = 40


def kind_of(value: Value) -> Text:
    """What a value is, with its article."""
    if (kind := scalar_kind(value)) is not None:
        return _SCALARS[kind]
    if isinstance(value, Tensor):
        is_numpy = value.role is Role.NUMPY
        return Text("a NumPy array", "NumPy 数组") if is_numpy else Text("a Tensor", "Tensor")
    if isinstance(value, (TupleValue, ListValue)):
        return Text("a list", "列表") if isinstance(value, ListValue) else Text("a tuple", "元组")
    if isinstance(value, DictValue):
        return Text("a dict", "字典")
    return Text("None", "None") if is_none(value) else Text("another kind of value", "其他类型的值")


def quoted(site: Site) -> str:
    """Source text for a message: on one line, and short."""
    return shortened(site.text)


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _MAX_QUOTED else text[: _MAX_QUOTED - 1] + "…"


def short_name(canonical: str) -> str:
    """Without `mindspore`, unless it would then read as NumPy's own."""
    name = public_name(canonical).removesuffix(".__call__")
    return name if name.startswith("mindspore.numpy.") else name.removeprefix("mindspore.")


def listed(names: Iterable[str]) -> str:
    return ", ".join(names)


def last_name(site: Site) -> Site:
    """Of `a.b.name`, the `name`."""
    node = site.node
    if not isinstance(node, tree.Attribute):
        return site
    return site.at(tree.Node(node.end - len(node.name), node.end))
