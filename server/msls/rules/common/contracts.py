"""A contract's clauses in words, for findings and for hovers."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from msls.knowledge.contracts.clauses import CALLED, RECEIVER, Clause
from msls.text.language import Text, joined

KINDS = {
    "None": Text("None", "None"),
    "bool": Text("a bool", "布尔值"),
    "int": Text("an int", "整数"),
    "float": Text("a float", "浮点数"),
    "str": Text("a string", "字符串"),
    "tuple": Text("a tuple", "元组"),
    "list": Text("a list", "列表"),
    "dict": Text("a dict", "字典"),
    "Tensor": Text("a Tensor", "Tensor"),
    "ndarray": Text("a NumPy array", "NumPy 数组"),
    "dtype": Text("a dtype", "dtype"),
    "numpy.dtype": Text("a NumPy dtype", "NumPy 的 dtype"),
    "Cell": Text("a Cell", "Cell 实例"),
    "class": Text("a class", "类"),
}

_NAMED = Text("`{name}`", "参数 `{name}`")
_NUMBERED = Text("argument {number}", "第 {number} 个参数")
_RECEIVER = Text("its tensor", "调用它的张量")
_EITHER = Text("{some} or {last}", "{some} 或 {last}")
_BOTH = Text("{low} and {high}", "{low}且{high}")
_ABOVE_ZERO = Text("greater than 0", "大于 0 ")
_FROM_ZERO = Text("at least 0", "不小于 0 ")
_NOT_ZERO = Text("other than 0", "不为 0 ")
_FROM_MINUS_ONE = Text("at least -1", "不小于 -1 ")
_ABOVE_ZERO_OR_MINUS_ONE = Text("-1 or greater than 0", "为 -1 或大于 0 ")
_NOT_MINUS_ONE = Text("other than -1", "不为 -1 ")
_BELOW_ONE = Text("less than 1", "小于 1 ")
_TO_ONE = Text("at most 1", "不大于 1 ")
_NUMBER = Text("a number that is {limits}", "{limits}的数")
_NEEDS = {
    "item": Text("items that are each {accepted}", "每一项都是{accepted}"),
    "each": Text("items that are {accepted}", "每一项都{accepted}"),
    "length": Text("a sequence of length {accepted}", "长度为 {accepted} 的序列"),
    "rank": Text("a tensor of rank {accepted}", "维数为 {accepted} 的张量"),
    "dtype": Text("a tensor of {accepted}", "{accepted} 类型的张量"),
    "axis": Text("an axis of {other}", "{other}的某个轴"),
    "same dtype": Text("the dtype of {other}", "与{other}相同的 dtype"),
    "count": Text("as many axes or items as {other} has", "与{other}相同的维数或长度"),
    "shape": Text("the shape of {other}", "与{other}相同的形状"),
}
_AMONG_ITEMS = {
    "repeated": Text("items that all differ", "各不相同的项"),
    "dtypes": Text("tensors of one dtype", "dtype 相同的张量"),
    "ranks": Text("tensors of one rank", "维数相同的张量"),
    "sizes": Text("tensors of one shape", "形状相同的张量"),
}
_BROADCASTS = Text("a shape that broadcasts with that of {other}", "能与{other}广播的形状")
_TIED_TO_AXIS = Text(
    "on axis {own} the size of axis {axis} of {other}", "第 {own} 轴与{other}的第 {axis} 轴等长"
)
_TIED_TO_NUMBER = Text("on axis {own} the size that {other} gives", "第 {own} 轴的长度等于{other}")
_ON_CPU = Text("{need} on the CPU", "{need}（在 CPU 上）")
# The ranks and lengths above this were not all probed.
_HIGHEST_PROBED = {"rank": "6", "length": "8"}
_MOST_LISTED = 14
_OR_MORE = Text("{least} or more", "{least} 或以上")


def slot_name(slot: str) -> Text:
    name = slot.removeprefix(CALLED)
    if name.isdigit():
        return _NUMBERED.format(number=int(name) + 1)
    return _RECEIVER if name == RECEIVER else _NAMED.format(name=name)


def either(choices: Sequence[Text]) -> Text:
    if len(choices) == 1:
        return choices[0]
    return _EITHER.format(some=joined(choices[:-1], Text(", ", "、")), last=choices[-1])


def _limits(refused: Collection[str]) -> Text:
    if "<0" in refused or {"<-1", "-1"}.issubset(refused):
        low: Text | None = _ABOVE_ZERO if "0" in refused else _FROM_ZERO
    elif "<-1" in refused:
        low = _ABOVE_ZERO_OR_MINUS_ONE if "0" in refused else _FROM_MINUS_ONE
    else:
        low = _NOT_ZERO if "0" in refused else _NOT_MINUS_ONE if "-1" in refused else None
    high = _BELOW_ONE if "1" in refused else _TO_ONE
    if low and not {"1", ">1"}.isdisjoint(refused):
        return _BOTH.format(low=low, high=high)
    return low or high


def _accepted(clause: Clause) -> Text:
    sort, words = clause.sort, clause.accepted
    if sort in ("kind", "item"):
        return either([KINDS[kind] for kind in words])
    is_open = len(words) > 2 and words[-1] == _HIGHEST_PROBED.get(sort)
    if is_open and int(words[-1]) - int(words[0]) == len(words) - 1:
        return _OR_MORE.format(least=words[0])
    shown = [f'"{word}"' if sort == "text" else word for word in words]
    if len(shown) > _MOST_LISTED:
        shown[_MOST_LISTED:] = ["…"]
    return either([Text(word, word) for word in shown])


def _need(clause: Clause, refused: Collection[str]) -> Text | None:
    sort = clause.sort
    if sort in ("int", "float", "each"):
        limits = _limits(refused)
        return (
            _NEEDS[sort].format(accepted=limits)
            if sort == "each"
            else _NUMBER.format(limits=limits)
        )
    if sort in ("missing", "keyword"):
        return None
    if sort == "items":
        return _AMONG_ITEMS[min(clause.traits)]
    if not clause.others:
        wording = _NEEDS.get(sort, Text("{accepted}", "{accepted}"))
        return wording.format(accepted=_accepted(clause)) if clause.accepted else None
    other = slot_name(clause.others[0])
    if sort == "tie":
        _, own, _, axis, _ = clause.others
        wording = _TIED_TO_NUMBER if axis is None else _TIED_TO_AXIS
        return wording.format(own=own, axis=axis, other=other)
    return (_BROADCASTS if sort == "shape" and "unit" not in refused else _NEEDS[sort]).format(
        other=other
    )


def need_of(clause: Clause, among: Sequence[Clause]) -> Text | None:
    """What the slot takes, if that is known. The clauses `among` may refuse more of the same."""
    alike = (each for each in among if each[:2] == clause[:2] and each.given == clause.given)
    need = _need(clause, clause.traits.union(*(each.traits for each in alike)))
    # Which dtypes run was seen only on the CPU, whoever refuses the others.
    is_of_cpu = clause.only_on_cpu or clause.sort in ("dtype", "type")
    return need and (_ON_CPU.format(need=need) if is_of_cpu else need)
