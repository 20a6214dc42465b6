"""`set_auto_parallel_context` is given a mode that does not exist.

The strings are in lower case, unlike the members of `ParallelMode`.

Bad:

    ms.set_auto_parallel_context(parallel_mode="STAND_ALONE")

Good:

    ms.set_auto_parallel_context(parallel_mode="stand_alone")

Fix: Writes the nearest mode. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.expressions import with_string
from msls.fixes.fix import Fix
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.training import PARALLEL_CHOICES
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import RENAME, nearest, raises
from msls.rules.wording import VALUE_COMES_FROM, listed
from msls.text.language import Text
from msls.values.plain import as_str

RULE = Rule(
    "MS669",
    "parallel-mode",
    __doc__,
    """传给 `set_auto_parallel_context` 的模式不存在。

这些字符串是小写的，与 `ParallelMode` 的成员名不同。

Fix: 改为最接近的模式。这是不安全的修复。
""",
)

MESSAGE = Text(
    '`{name}` takes one of {choices}, not "{given}"',
    '`{name}` 只接受 {choices} 之一，而不是 "{given}"',
)


@RULE.on(BuiltinCalled, ["mindspore.set_auto_parallel_context"])
def check(fact: BuiltinCalled, report: Report) -> None:
    for name, choices in PARALLEL_CHOICES.items():
        value = fact.call.keywords.get(name)
        if value and (given := as_str(value)) is not None and given not in choices:
            site, near = fact.call.site_of(None, name) or fact.call.site, nearest(given, choices)
            fix = Fix(RENAME.format(name=near), with_string(site, near)) if near else None
            message = MESSAGE.format(name=name, choices=listed(choices), given=given)
            raises(report, site, message, [(value.origin, VALUE_COMES_FROM)], [fix])
