"""With `--upgrade-from`: `jit` drops an option, with no more than a line in the log.

In the place of `jit_config`, `input_signature` and `mode` stand `jit_level`, `dynamic` and
`capture_mode`.

Bad:

    @ms.jit(jit_config=ms.JitConfig(jit_level="O0"))
    def double(x):
        return x * 2

    print(double(Tensor([1.0])))

Good:

    @ms.jit
    def double(x):
        return x * 2

    print(double(Tensor([1.0])))

Fix: Writes the new option. It is unsafe, as it changes how the function is compiled.
"""

from __future__ import annotations

from msls.fixes.arguments import argument_at, remove_argument
from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.state.layers import construction_of
from msls.knowledge import upgrades
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.upgrade._jit import JIT, options_by_position
from msls.rules.upgrade._shared import changed
from msls.rules.wording import WRITE
from msls.text.language import Text
from msls.values.arguments import Call
from msls.values.base import Value
from msls.values.objects import items_of
from msls.values.plain import as_str, is_none
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS736",
    "dropped-jit-option",
    __doc__,
    """使用 `--upgrade-from` 时：`jit` 会丢弃某个选项，只在日志中留下一行。

取代 `jit_config`、`input_signature` 和 `mode` 的是 `jit_level`、`dynamic` 和 `capture_mode`。

Fix: 改用新的选项。这会改变函数的编译方式，因此是不安全的修复。
""",
)

DROPPED = Text("`jit` drops `{old}`; use `{new}`", "`jit` 会丢弃 `{old}`；请改用 `{new}`")
REMOVE = Text("remove `{name}`", "删除 `{name}`")

_SUCCESSORS = {"jit_config": "jit_level", "input_signature": "dynamic", "mode": "capture_mode"}
_CAPTURE_MODES = {"PSJit": "ast", "PIJit": "bytecode"}


@RULE.on(BuiltinCalled, JIT)
def check(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    for old, new in _SUCCESSORS.items() if report.query.upgrade_from else ():
        position = options_by_position(call).get(old)
        value, site = call.get(position, old), call.site_of(position, old)
        if value and site and not is_none(value):
            fix = _succeeded(call, old) if old in call.keywords else None
            message = DROPPED.format(old=old, new=new)
            changed(report, upgrades.OLD_OPTION_OF_JIT, site, message, [fix])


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
