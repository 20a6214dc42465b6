"""The family "For 'X', the 'y' must be ..., but got ...", in which MindSpore's checks speak."""

from __future__ import annotations

import re

from msls.knowledge.logs.explanation import Reading, Topic
from msls.knowledge.logs.jargon import a_type, is_python_type, operator_name, plain, type_name
from msls.knowledge.logs.tracebacks import Failure
from msls.text.language import Text

_FOR = re.compile(
    r"\b[Ff]or (?:(?:[Pp]rimitive|[Oo]perator|[Oo]p) ?)?[\['\"`]?([\w.]+)[\]'\"`]*"
    r"(?: ?[,:] ?| (?=the )|(?<=['\]]) )"
)
_GOT = re.compile(
    r"(?i)[,.;]? ?\b(?:bu[tg],? (?:now )?(?:it )?(?:got|get|found)|got)\b(?![^(]*\d\)$):? ?"
)
_REFUSED_IN_NEED = re.compile(r"\([-\d, ]+\)|(?<=got )-?\d+")
_DEMAND = re.compile(
    r"(?i)\b(?:must|should|can ?not|can't|needs?|only|requires?|required|expect(?:s|ed)?|invalid"
    r"|unsupported|not (?:be )?(?:support|allow|match|equal|valid|within|in\b|found|[Tt]ensor)"
    r"|does ?not support|out of|exceeds?|mismatch|has to|appears multiple|(?:do|does)(?: not|n't))"
)
_MODAL = re.compile(r" (?:must|should|can ?not|can only|needs? to|is not|has to|only)\b")
_PARAMETER = re.compile(
    r"(?:argument|input|attribute)\[(\w+)\]|['\"`]([A-Za-z_]\w*)['\"`]"
    r"|\b(?:of|Input|Argument) ([a-z_]\w*)(?: shape)?$"
    r"|^(?:[Tt]he )?([a-z_]\w*)$"
)
_ADVICE = re.compile(
    r"(?i)[.,] ?(?:please |for more details|more details|the supported data types depend|may you"
    r"|you can |error_code)| In file | node: | Valid type list"
)
_DTYPE = re.compile(r"(?i)\b(?:(?:b?float|u?int|complex)\d+|dtypes?|data ?type|kernel type)\b")
_SHAPE = re.compile(
    r"(?i)(?<![a-z])(?:shapes?|rank|n?dims?|dimension\w*|[1-5]-?D|broadcast\w*|channels?|batch)(?![a-z])"
)
_TYPE = re.compile(
    r"(?i)\btypes?\b|\bbe (?:an? |one of )?\[?(?:int|integer|float|bool|str|string|tuple|list|dict"
    r"|tensor|number|cell|callable|parameter|instance|iterable|sequence|function)\b|is not tensor"
)
_AXIS = re.compile(
    r"(?i)(?:axis|axes|dim|dimension)\b(?! of)[^.]*\b(?:in [\[(]|range|multiple times)"
)

_REFUSES = {
    Topic.TYPE: Text("{who} refuses the type of {what}", "{who}不接受{what}的类型"),
    Topic.DTYPE: Text("{who} refuses the dtype of {what}", "{who}不接受{what}的 dtype"),
    Topic.SHAPE: Text("{who} refuses the shape of {what}", "{who}不接受{what}的形状"),
    Topic.VALUE: Text("{who} refuses the value of {what}", "{who}不接受{what}的取值"),
}
_WITH_GOT = Text("{refusal}: {need}. It got {got}.", "{refusal}：{need}。实际收到：{got}。")
_WITHOUT_GOT = Text("{refusal}: {need}.", "{refusal}：{need}。")
_SOMEONE = Text("MindSpore", "MindSpore ")
_SOMETHING = Text("an argument", "某个参数")
_REPAIRS = {
    Topic.TYPE: Text("Pass a value of the type that it needs.", "传入所需类型的值。"),
    Topic.DTYPE: Text(
        "Make the tensor with a dtype that it takes, or cast it with `astype`.",
        "创建张量时使用它接受的 dtype，或用 `astype` 转换。",
    ),
    Topic.SHAPE: Text(
        "Bring the shapes into line where the tensors are made. `msls --shapes` shows them.",
        "在生成张量的地方调整形状。`msls --shapes` 可显示各处的形状。",
    ),
    Topic.VALUE: Text("Pass a value that meets this condition.", "传入满足该条件的值。"),
}
_WRAP = Text("Make a Tensor of it: `Tensor(array)`.", "用 `Tensor(array)` 把它转换为 Tensor。")
_RULES = {Topic.TYPE: "MS751", Topic.DTYPE: "MS754", Topic.SHAPE: "MS753", Topic.VALUE: "MS752"}
# A size may be a setting or an axis, and a check of a dtype may meet what is no tensor.
_ALSO = {Topic.SHAPE: Topic.VALUE, Topic.VALUE: Topic.SHAPE, Topic.DTYPE: Topic.TYPE}


def read_requirement(failure: Failure, checker: str | None) -> Reading | None:
    """`checker` is who raised it, by the traceback: empty for MindSpore, None for someone else."""
    kind, message = failure.kind, failure.message.strip("'\"")
    is_check = (
        kind in ("TypeError", "ValueError") and bool(message) and failure.is_raised_on_purpose
    )
    named = _FOR.search(message[:200])
    sentence = _ADVICE.split(message[named.end() if named else 0 :])[0]
    need, *rest = _GOT.split(sentence, maxsplit=1)
    got = rest[0] if rest else ""
    if not named and (checker is None or not (got or is_check or _DEMAND.search(need))):
        return None
    operator = operator_name(named[1]) if named else checker or ""
    subject = _MODAL.split(need)[0]
    mentioned = _PARAMETER.search(subject) if subject != need else None
    parameter = mentioned[mentioned.lastindex or 1] if mentioned else ""
    topic = _topic(kind, plain(need), got)
    refusal = _REFUSES[topic].format(
        who=Text(f"`{operator}`", f"`{operator}` ") if operator else _SOMEONE,
        what=Text(f"`{parameter}`", f" `{parameter}` ") if parameter else _SOMETHING,
    )
    bare_type = re.fullmatch(r"(?:type:? )?(\w+)", plain(got))
    is_type = topic is Topic.TYPE and bare_type and is_python_type(bare_type[1])
    shown = a_type(bare_type[1]) if bare_type and is_type else plain(got)
    meaning = (_WITH_GOT if got else _WITHOUT_GOT).format(
        refusal=refusal, need=plain(need), got=shown
    )
    is_array = type_name(got) in ("ndarray", "External") and "tensor" in need.lower()
    repair = _WRAP if is_array else _REPAIRS[topic]
    is_choice = topic is Topic.VALUE and re.search(r"(?:\bin|one of) '?[\[({]'[A-Za-z]", need)
    rule = "MS705" if is_choice else _RULES[topic]
    topic |= _ALSO.get(topic, topic)
    got = plain(got) or " ".join(_REFUSED_IN_NEED.findall(plain(need)))
    return Reading(meaning, repair, rule, topic, operator, parameter, got=got)


def _topic(kind: str, need: str, got: str) -> Topic:
    if re.search(r"\b(?:External|ndarray|NoneType)\b", got):
        return Topic.TYPE
    wants_dtype = _DTYPE.search(need) and not re.search(r"(?i)must be (?:a )?tensor$", need)
    if wants_dtype or (kind == "TypeError" and re.search(r"Tensor[\[(][A-Z]", got)):
        is_dtype = _DTYPE.search(plain(got)) or re.search(r"Bool|mindspore\.bool", got)
        return Topic.TYPE if is_python_type(got) and not is_dtype else Topic.DTYPE
    if kind == "TypeError" and (_TYPE.search(need) or not _SHAPE.search(need)):
        return Topic.TYPE
    if _SHAPE.search(need) and not _AXIS.search(need):
        return Topic.SHAPE
    return Topic.TYPE if re.search(r"\btype of\b", need) else Topic.VALUE
