"""MindSpore's inner names for types, shapes and operators, as the user knows them."""

from __future__ import annotations

import re

from msls.text.language import Text

_DTYPE = r"(?:B?Float|U?Int|Complex)\d+|Bool"
_REWRITES = (
    (r"mindspore\._c_expression\.typing\.(?:B?Float|U?Int|Complex|Bool)\b", "dtype"),
    (r"<class '(?:[\w.]+\.)?(\w+)'>", r"\1"),
    (r"\[const vector\]\s?[{\[]([-\d, ]*)[}\]]", r"(\1)"),
    (r"\[const vector\]", ""),
    (r"<([\d,]+)>", r"(\1)"),
    (r"AbstractScalar\(Type: (\w+), Value: ([^,]+), Shape: NoShape\)", r"the scalar \2"),
    (rf"(?:Ref\[)?Tensor[\[(]({_DTYPE})[\])]\]?", r"\1"),
    (r"\bmindspore\.(?=(?:b?float|u?int|complex)\d|bool)", ""),
    (r"\b(?:TensorType|TensorPy|StubTensor)\b", "Tensor"),
    (r"'([^'\s,]+)'(?!\w)", r"\1"),
    (r"(?<!\w)'|'(?!\w)|`", ""),
    (r" ,", ","),
    (r"\bshape size\b", "rank"),
    (r"\bbut(?=\d)", "but "),
)
_TYPES = {
    "ndarray": Text("a NumPy array", "NumPy 数组"),
    "external": Text(
        "a Python object that is no Tensor, such as a NumPy array",
        "不是 Tensor 的 Python 对象（如 NumPy 数组）",
    ),
    "nonetype": Text("None", "None"),
    "none": Text("None", "None"),
    "tensor": Text("a Tensor", "Tensor"),
    "parameter": Text("a Parameter", "Parameter"),
    "int": Text("an int", "整数"),
    "float": Text("a float", "浮点数"),
    "number": Text("a number", "数字"),
    "bool": Text("a bool", "布尔值"),
    "str": Text("a string", "字符串"),
    "string": Text("a string", "字符串"),
    "tuple": Text("a tuple", "元组"),
    "list": Text("a list", "列表"),
    "dict": Text("a dict", "字典"),
    "module": Text("a module", "模块"),
    "function": Text("a function", "函数"),
    "method": Text("a method that was not called", "未被调用的方法"),
    "builtin_function_or_method": Text("a method that was not called", "未被调用的方法"),
    "type": Text("a class", "类"),
    "dtype": Text("a dtype", "dtype"),
}
_MAX_QUOTED = 240


def plain(words: str, limit: int = _MAX_QUOTED) -> str:
    for pattern, replacement in _REWRITES:
        words = re.sub(pattern, replacement, words)
    words = re.sub(rf"\b(?:{_DTYPE})\b", lambda dtype: dtype[0].lower(), words).strip(" .,!:")
    return words if len(words) <= limit else words[: limit - 1] + "…"


def type_name(words: str) -> str:
    """`ndarray` for `<class 'numpy.ndarray'>`, and `Tuple` for `Tuple<int, int>`."""
    name = re.match(r"(?:[\w]+\.)*(\w*)", plain(words))
    return name[1] if name else ""


def is_python_type(words: str) -> bool:
    return type_name(words).lower() in _TYPES


def a_type(words: str) -> Text:
    name = type_name(words)
    return _TYPES.get(name.lower()) or Text(f"an object of type `{name}`", f"`{name}` 类型的对象")


def operator_name(name: str) -> str:
    """Less what marks the variant that MindSpore chose."""
    name = re.sub(r"\.(?:__init__|__call__|construct)$", "", name.rpartition("<locals>.")[2])
    return re.sub(r"^(?:deprecated_)?tensor_|(?<=\w\w)(?:Ext|View|_ext)+$", "", name)
