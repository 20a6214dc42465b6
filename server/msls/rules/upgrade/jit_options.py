"""`jit` is given what only older releases take.

The function was `fn`, and the options could follow it by position: both now raise.
`jit_config`, `input_signature` and `mode` are dropped with a line in the log, which
`--upgrade-from` reports. In their place stand `jit_level`, `dynamic` and `capture_mode`.

Bad:

    def double(x):
        return x * 2

    print(ms.jit(fn=double)(Tensor([1.0])))

Good:

    def double(x):
        return x * 2

    print(ms.jit(double)(Tensor([1.0])))

Fix: Passes the function by position and the options by name, which is safe. Writing a new option
for a dropped one is unsafe, as it changes how the function is compiled.
"""

from __future__ import annotations

from msls.fixes.arguments import argument_at, remove_argument
from msls.fixes.fix import Fix, combine, insert, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.state.layers import construction_of
from msls.knowledge import upgrades
from msls.rules.common.arguments import keyword_site
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.upgrade._shared import changed
from msls.rules.wording import WRITE
from msls.text.language import Text
from msls.values.arguments import Call
from msls.values.base import Value
from msls.values.objects import items_of
from msls.values.plain import as_str, is_none
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS735",
    "old-jit-option",
    __doc__,
    """传给 `jit` 的参数只有旧版本才接受。

函数以前名为 `fn`，其后的选项可以按位置传入：现在两者都会报错。`jit_config`、`input_signature` 和
`mode` 会被丢弃，只在日志中留下一行，`--upgrade-from` 会报告它们。取而代之的是 `jit_level`、
`dynamic` 和 `capture_mode`。

Fix: 按位置传入函数、按名字传入选项，这是安全的修复。用新选项替换被丢弃的选项会改变函数的编译方式，
因此是不安全的修复。
""",
)

NO_FN = Text("`jit` has no `fn`; it is called `function`", "`jit` 没有 `fn`；应写作 `function`")
BY_NAME = Text("`jit` takes its options only by name", "`jit` 的选项只能按名字传入")
NAME_THEM = Text("name the options", "写明选项的名字")
DROPPED = Text("`jit` drops `{old}`; use `{new}`", "`jit` 会丢弃 `{old}`；请改用 `{new}`")
REMOVE = Text("remove `{name}`", "删除 `{name}`")

_BY_POSITION = ("input_signature", "hash_args", "jit_config")
_SUCCESSORS = {"jit_config": "jit_level", "input_signature": "dynamic", "mode": "capture_mode"}
_CAPTURE_MODES = {"PSJit": "ast", "PIJit": "bytecode"}


@RULE.on(BuiltinCalled, ["mindspore.jit", "mindspore.ms_function"])
def check(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    if keyword := keyword_site(call, "fn"):
        fix = Fix(WRITE.format(text="function"), replace(keyword, "function"), safe=True)
        report.fault(upgrades.OLD_CALL_OF_JIT, keyword, NO_FN, fixes=[fix])
    if second := argument_at(call, 1):
        report.fault(upgrades.OLD_CALL_OF_JIT, second, BY_NAME, fixes=[_named(call)])
    for old, new in _SUCCESSORS.items() if report.query.upgrade_from else ():
        if (site := argument_at(call, old)) and not is_none(call.keywords[old]):
            message = DROPPED.format(old=old, new=new)
            changed(report, upgrades.OLD_OPTION_OF_JIT, site, message, [_succeeded(call, old)])


def _named(call: Call) -> Fix | None:
    """For some releases, `mode` came first."""
    names = ("mode", *_BY_POSITION) if as_str(call.get(1)) else _BY_POSITION
    sites = [argument_at(call, place) for place in range(1, len(call.positional))]
    if len(sites) > len(names):
        return None
    changes = (s and insert(s.source, s.node.start, f"{name}=") for s, name in zip(sites, names))
    return Fix(NAME_THEM, combine(*changes), safe=True)


def _succeeded(call: Call, old: str) -> Fix | None:
    value, new = call.keywords[old], _SUCCESSORS[old]
    setting = None
    if old == "mode" and (mode := _CAPTURE_MODES.get(as_str(value) or "")):
        setting = f'"{mode}"'
    elif old == "jit_config" and (level := _only_level(value)):
        setting = f'"{level}"'
    elif old == "input_signature":
        inputs = items_of(value) or (value,)
        if not all(isinstance(each, Tensor) for each in inputs):
            return None
        if not any(isinstance(each, Tensor) and each.role is Role.PLACEHOLDER for each in inputs):
            return Fix(REMOVE.format(name=old), remove_argument(call, old))
        setting = "1"
    if setting is None or new in call.keywords:
        return None
    text = f"{new}={setting}"
    return Fix(WRITE.format(text=text), replace(argument_at(call, old), text))


def _only_level(config: Value) -> str | None:
    """Of a `JitConfig` that sets nothing else, if `jit` has that level."""
    made = construction_of(config)
    level = made and len(made.call.values) == 1 and as_str(made.call.get(0, "jit_level"))
    return level if level in ("O0", "O1") and isinstance(level, str) else None
