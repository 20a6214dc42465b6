"""With `--upgrade-from`: an argument by position now goes to another parameter.

A parameter was added in the middle of the signature, as `num_process` was for `SummaryCollector`.

Bad:

    collector = ms.SummaryCollector("summary", 10, {"collect_metric": False})

Good:

    collector = ms.SummaryCollector("summary", 10, collect_specified_data={"collect_metric": False})

Fix: Names that argument, and those after it. It is safe, as it changes nothing on the old release.
"""

from __future__ import annotations

from msls.fixes.arguments import argument_at
from msls.fixes.fix import Fix, combine, insert
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.upgrades import WITH_MOVED_PARAMETERS
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.upgrade._shared import signatures, tell
from msls.rules.wording import WRITE, short_name
from msls.text.language import Text

RULE = Rule(
    "MS737",
    "moved-parameter",
    __doc__,
    """使用 `--upgrade-from` 时：按位置传入的实参现在会传给另一个参数。

签名中间增加了参数，如 `SummaryCollector` 的 `num_process`。

Fix: 写明该实参及其后各实参的名字。这在旧版本上不改变任何行为，因此是安全的修复。
""",
)

MESSAGE = Text(
    "this went to `{old}` of `{api}`, and now goes to `{new}`",
    "该实参以前传给 `{api}` 的 `{old}`，现在会传给 `{new}`",
)


@RULE.on(BuiltinCalled, WITH_MOVED_PARAMETERS)
def check(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    if (sides := signatures(fact.name, report)) is None:
        return
    old, new = (tuple(each.positions)[: len(call.positional)] for each in sides)
    first = next((n for n, (a, b) in enumerate(zip(old, new)) if a != b), None)
    if first is None or (site := argument_at(call, first)) is None:
        return
    named = ((argument_at(call, n), old[n]) for n in range(first, len(old)))
    change = combine(*(s and insert(s.source, s.node.start, f"{name}=") for s, name in named))
    message = MESSAGE.format(api=short_name(fact.name), old=old[first], new=new[first])
    tell(report, site, message, [Fix(WRITE.format(text=f"{old[first]}="), change, True)])
