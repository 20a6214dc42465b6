"""With `--upgrade-from`: a call relies on a default that has changed.

`ops.IsClose` took NaN for equal to NaN, and `ops.Custom` took a function for a hybrid kernel.

Bad:

    x = Tensor([float("nan")])
    assert ops.IsClose()(x, x).all()

Good:

    x = Tensor([float("nan")])
    assert ops.IsClose(equal_nan=True)(x, x).all()

Fix: Writes the old default out. For `ops.Custom` it is unsafe: a plain function runs with the new
default, and is refused as a hybrid kernel.
"""

from __future__ import annotations

from msls.fixes.arguments import append_keyword
from msls.fixes.fix import Fix
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.upgrades import CHANGED_DEFAULTS, SAME_WITH_OLD_DEFAULT
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.upgrade._shared import old_default, tell
from msls.rules.wording import WRITE, short_name
from msls.text.language import Text

RULE = Rule(
    "MS732",
    "changed-default",
    __doc__,
    """使用 `--upgrade-from` 时：调用依赖的默认值已经改变。

`ops.IsClose` 以前认为 NaN 与 NaN 相等，`ops.Custom` 以前把函数当作 hybrid 算子。

Fix: 写明旧的默认值。对 `ops.Custom` 是不安全的修复：普通函数在新的默认值下可以运行，
作为 hybrid 算子则会被拒绝。
""",
)

MESSAGE = Text(
    "`{api}` no longer has the default `{setting}`", "`{api}` 的默认值不再是 `{setting}`"
)


@RULE.on(BuiltinCalled, CHANGED_DEFAULTS)
def check(fact: BuiltinCalled, report: Report) -> None:
    parameter = CHANGED_DEFAULTS[fact.name]
    if default := old_default(fact, parameter, report):
        setting = f"{parameter}={default}"
        change = append_keyword(fact.call, parameter, default)
        fix = Fix(WRITE.format(text=setting), change, fact.name in SAME_WITH_OLD_DEFAULT)
        message = MESSAGE.format(api=short_name(fact.name), setting=setting)
        tell(report, fact.call.site, message, [fix])
