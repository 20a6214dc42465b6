"""The family "Failed calling X with ...", which sets a call beside the forms that X takes."""

from __future__ import annotations

import re
from typing import NamedTuple

from msls.knowledge.logs.explanation import Reading, Topic
from msls.knowledge.logs.jargon import a_type, operator_name, plain, type_name
from msls.text.language import Text, joined

_FAILED = re.compile(r'Failed calling (\w+) with "([^"]*)"(.*)')
_ITEM = re.compile(r"(?:(\w+)=)?((?:[^,()<>=]|<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>)+)")
# What a type passes for, besides itself.
_PASSES_FOR = {
    "int": ("number", "float", "scalar"),
    "float": ("number", "scalar"),
    "bool": ("number", "scalar"),
    "parameter": ("tensor",),
    "string": ("str",),
    "str": ("string",),
    "dtype": ("type",),
}

_REFUSES = Text("`{operator}` gets {faults}.", "`{operator}` 的{faults}。")
_FAULT = Text(
    "{given} for `{parameter}`, where it takes {accepted}",
    "参数 `{parameter}` 收到了{given}，但它接受的是 {accepted}",
)
_CONVERT = Text("Pass what it takes.", "传入它接受的类型。")
_WRAP = Text(
    "Make a Tensor of the array: `Tensor(array)`.", "用 `Tensor(array)` 把数组转换为 Tensor。"
)
_SWAP = Text(
    "`{one}` and `{other}` would fit in each other's place: swap them.",
    "`{one}` 与 `{other}` 对调后即可匹配：请交换它们。",
)
_LACKS = Text(
    "The call of `{operator}` lacks the argument `{name}`.",
    "调用 `{operator}` 时缺少参数 `{name}`。",
)
_NO_KEYWORD = Text(
    "`{operator}` has no keyword `{name}`.", "`{operator}` 没有关键字参数 `{name}`。"
)
_NO_FORM = Text(
    "No form of `{operator}` takes arguments of these types: {given}.",
    "`{operator}` 没有任何一种形式接受这些类型的参数：{given}。",
)
_TOO_MANY = Text(
    "`{operator}` is given more positional arguments than it takes: {given}.",
    "传给 `{operator}` 的位置参数过多：{given}。",
)
_CALL_AS = Text("Call it as `{form}`.", "按 `{form}` 的形式调用。")


class _Slot(NamedTuple):
    name: str
    types: str


class _Fit(NamedTuple):
    """How a call meets one form."""

    form: str
    unknown: list[str]
    surplus: int
    refused: list[tuple[_Slot, _Slot]]
    left: list[_Slot]

    @property
    def distance(self) -> int:
        return 3 * len(self.unknown) + 3 * self.surplus + len(self.refused)


def _slots(call: str) -> list[_Slot]:
    inside = re.sub(r"^[\w.]+(?=\()", "", call)
    found = _ITEM.findall(re.sub(r"(?<=[,(])\s+", "", inside))
    return [_Slot(name, types.strip()) for name, types in found if types.strip()]


def _takes(slot: _Slot, given: str) -> bool:
    kind = type_name(given).lower()
    items = {each.strip().lower() for each in given.partition("<")[2].rstrip(">").split(",")}
    for choice in slot.types.strip("<>").lower().split(","):
        outer, _, item = choice.strip().removeprefix("mindspore.").partition(" of ")
        if outer in (kind, *_PASSES_FOR.get(kind, ())) and (
            not item or all(_takes(_Slot("", item.rstrip("s")), each) for each in items if each)
        ):
            return True
    return False


def _fit(given: list[_Slot], form: str) -> _Fit:
    slots = _slots(form)
    positional = next((n for n, slot in enumerate(slots) if slot.types == "*"), len(slots))
    by_name = {slot.name: slot for slot in slots if slot.name}
    plain_ones = [each for each in given if not each.name]
    pairs = [*zip(slots[:positional], plain_ones)]
    pairs += [(by_name[each.name], each) for each in given if each.name in by_name]
    refused = [(slot, each) for slot, each in pairs if not _takes(slot, each.types)]
    # A form does not show that an optional argument takes None.
    not_none = [pair for pair in refused if pair[1].types != "None"]
    return _Fit(
        form,
        [each.name for each in given if each.name and each.name not in by_name],
        max(0, len(plain_ones) - positional),
        not_none or refused,
        [slot for slot in slots[:positional] if slot not in dict(pairs)],
    )


def read_failed_call(message: str) -> Reading | None:
    if not (match := _FAILED.search(message)):
        return None
    operator, given = operator_name(match[1]), _slots(match[2])
    fits = [_fit(given, form) for form in re.findall(r'"([^"]*=[^"]*)"', match[3])]
    fit = min(fits, key=lambda each: each.distance, default=_Fit("", [], 0, [], []))
    call_as = _CALL_AS.format(form=fit.form) if fit.form else _CONVERT
    types = plain(", ".join(each.types for each in given))
    if fit.unknown:
        meaning = _NO_KEYWORD.format(operator=operator, name=fit.unknown[0])
        return Reading(meaning, call_as, "MS703", Topic.ARGUMENTS, operator, name=fit.unknown[0])
    if fit.surplus:
        meaning = _TOO_MANY.format(operator=operator, given=types)
        return Reading(meaning, call_as, "MS704", Topic.ARGUMENTS | Topic.TYPE, operator)
    # With no argument of a wrong type, it is one that is left out.
    if fit.refused:
        return _wrong_types(operator, fit.refused)
    if fit.left:
        meaning = _LACKS.format(operator=operator, name=fit.left[0].name)
        return Reading(meaning, call_as, "MS755", Topic.ARGUMENTS, operator)
    meaning = _NO_FORM.format(operator=operator, given=types)
    return Reading(meaning, call_as, None, Topic.TYPE | Topic.ARGUMENTS, operator)


def _wrong_types(operator: str, refused: list[tuple[_Slot, _Slot]]) -> Reading:
    faults = [
        _FAULT.format(given=_a_value(given.types), parameter=slot.name, accepted=_choices(slot))
        for slot, given in refused
    ]
    meaning = _REFUSES.format(operator=operator, faults=joined(faults, Text("; and ", "；")))
    (slot, given), (other, other_given) = refused[0], refused[-1]
    repair = _WRAP if "ndarray" in given.types and "Tensor" in slot.types else _CONVERT
    if len(refused) == 2 and _takes(slot, other_given.types) and _takes(other, given.types):
        repair = _SWAP.format(one=slot.name, other=other.name)
    topic, got = (
        Topic.TYPE | Topic.ARGUMENTS,
        " ".join(type_name(each.types) for _, each in refused),
    )
    return Reading(meaning, repair, "MS751", topic, operator, slot.name, got=got)


def _a_value(types: str) -> Text:
    items = re.fullmatch(r"(?:Tuple|List)<(.+)>", types)
    text = a_type(types)
    return Text(*(f"{each} ({plain(items[1])})" for each in text)) if items else text


def _choices(slot: _Slot) -> str:
    return " | ".join(each.strip() for each in slot.types.strip("<>").split(","))
