"""`save_checkpoint` is given something that it refuses, or silently leaves out.

A checkpoint is flat. It takes a Cell, a list of `{"name": ..., "data": tensor}` and, after
MindSpore 2.0, a list of Parameters or a dict of them. In such a dict, a Tensor, a number or a
nested dict raises if it comes first, and is otherwise left out without a word. Numbers, strings and
tensors go in `append_dict`.

Bad:

    net = nn.Dense(3, 2)
    ms.save_checkpoint({"model": net.parameters_dict(), "epoch": 3}, "net.ckpt")

Good:

    net = nn.Dense(3, 2)
    ms.save_checkpoint(net, "net.ckpt", append_dict={"epoch": 3})
"""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.state.cells import is_parameter
from msls.interpreter.state.checkpoints import weights_in
from msls.knowledge import checkpoints
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.effects import Behaviour
from msls.knowledge.training import MODEL
from msls.rules.checkpoint._shared import certainty, is_numpy, sure_kind
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, shortened
from msls.text.language import Text
from msls.values.base import Value
from msls.values.objects import DictValue, Instance, ListValue
from msls.values.plain import Lazy, is_none, scalar_kind
from msls.values.tensors import Tensor

RULE = Rule(
    "MS875",
    "saved-content",
    __doc__,
    """传给 `save_checkpoint` 的内容会被拒绝，或被悄然遗漏。

checkpoint 是扁平的。它接受 Cell、由 `{"name": ..., "data": tensor}` 组成的列表，
以及（MindSpore 2.0 之后）Parameter 的列表或字典。在这样的字典中，Tensor、数字或嵌套的字典
若排在最前会报错，否则会被悄然遗漏。数字、字符串和张量应放在 `append_dict` 中。
""",
)

IN_DICT = Text(
    "`{key}` is {kind}, which cannot be saved; pass the Cell, and put numbers in `append_dict`",
    "`{key}` 是{kind}，无法保存；请传入 Cell，并把数字放在 `append_dict` 中",
)
IN_LIST = Text(
    'an item is {kind}; each must be a Parameter, or `{{"name": ..., "data": tensor}}`',
    '列表中有一项是{kind}；每一项都必须是 Parameter 或 `{{"name": ..., "data": tensor}}`',
)
NO_FIELD = Text("an item has no `{field}`", "列表中有一项缺少 `{field}`")
DATA = Text(
    "an item's `data` is {kind}; it must be a Tensor", "某一项的 `data` 是{kind}；必须是 Tensor"
)
APPENDED = Text(
    "`{key}` is {kind}; `append_dict` takes only numbers, strings and Tensors",
    "`{key}` 是{kind}；`append_dict` 只接受数字、字符串和 Tensor",
)
GENERATOR = Text("an iterator cannot be saved; pass the Cell", "迭代器无法保存；请传入 Cell")
OF_MODEL = Text("a `Model` cannot be saved; pass its network", "`Model` 无法保存；请传入它的网络")
WHOLE = Text(
    '`save_checkpoint` takes only a Cell, or a list of `{"name": ..., "data": tensor}`',
    '`save_checkpoint` 只接受 Cell，或由 `{"name": ..., "data": tensor}` 组成的列表',
)

_Fault = tuple[Behaviour, Text, Value]


def _is_tensor(value: Value) -> bool:
    return isinstance(value, Tensor) and not is_numpy(value)


def _in_dict(saved: DictValue, is_filtered: bool) -> _Fault:
    for place, (key, value) in enumerate(() if is_filtered else weights_in(saved).items()):
        if not is_numpy(value) and scalar_kind(value) != "str" and (kind := sure_kind(value)):
            is_first = not place and not saved.content.open
            later = checkpoints.SAVING_A_LATER_ENTRY_THAT_IS_NO_PARAMETER
            message = IN_DICT.format(key=shortened(key), kind=kind)
            return ALWAYS_RAISES if is_first else later, message, value
    return checkpoints.SAVING_A_DICT, WHOLE, saved


def _in_list(saved: ListValue) -> _Fault | None:
    items = saved.content.items or ()
    for item in items:
        if not isinstance(item, DictValue):
            if kind := sure_kind(item):
                return ALWAYS_RAISES, IN_LIST.format(kind=kind), item
            continue
        fields = weights_in(item)
        absent = [field for field in ("name", "data") if field not in fields]
        if absent and not item.content.open:
            return ALWAYS_RAISES, NO_FIELD.format(field=absent[0]), item
        if not absent and not _is_tensor(data := fields["data"]) and (kind := sure_kind(data)):
            is_old_form = scalar_kind(data) == "str" or isinstance(data, ListValue)
            return None if is_old_form else (ALWAYS_RAISES, DATA.format(kind=kind), data)
    if items and is_parameter(items[0]):
        return checkpoints.SAVING_A_LIST_OF_PARAMETERS, WHOLE, saved
    return None


def _in_appended(appended: DictValue) -> _Fault | None:
    for key, value in weights_in(appended).items():
        if not _is_tensor(value) and not scalar_kind(value) and (kind := sure_kind(value)):
            return ALWAYS_RAISES, APPENDED.format(key=shortened(key), kind=kind), value
    return None


@RULE.on(BuiltinCalled, ["mindspore.save_checkpoint"])
def check(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    saved, appended = call.get(0, "save_obj"), call.get(4, "append_dict")
    choice = call.get(7, "choice_func")
    faults = {}
    if isinstance(saved, DictValue):
        faults[call.site_of(0, "save_obj")] = _in_dict(saved, bool(choice) and not is_none(choice))
    elif isinstance(saved, ListValue) and (fault := _in_list(saved)):
        faults[call.site_of(0, "save_obj")] = fault
    elif isinstance(saved, Lazy) or (isinstance(saved, Instance) and saved.is_a(MODEL)):
        message = GENERATOR if isinstance(saved, Lazy) else OF_MODEL
        faults[call.site_of(0, "save_obj")] = ALWAYS_RAISES, message, saved
    if isinstance(appended, DictValue) and (fault := _in_appended(appended)):
        faults[call.site_of(4, "append_dict")] = fault
    for site, (behaviour, message, value) in faults.items():
        notes = [(value.origin, VALUE_COMES_FROM)]
        report.fault(behaviour, site or call.site, message, notes, at_most=certainty(report))
