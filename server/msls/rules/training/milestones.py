"""The milestones of `piecewise_constant_lr` do not rise, or do not match its rates.

Each rate lasts until its milestone, so there are as many of the one as of the other. The last
milestone is the number of steps in all.

Bad:

    rates = nn.piecewise_constant_lr([30, 60], [0.1, 0.01, 0.001])

Good:

    rates = nn.piecewise_constant_lr([30, 60, 90], [0.1, 0.01, 0.001])
"""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.training import PIECEWISE_RATES
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import raises
from msls.text.language import Text
from msls.values.objects import items_of
from msls.values.plain import as_int

RULE = Rule(
    "MS660",
    "milestones",
    __doc__,
    """`piecewise_constant_lr` 的 milestone 不是递增的，或者与学习率的个数不符。

每个学习率持续到对应的 milestone 为止，因此二者个数相同。最后一个 milestone 就是总步数。
""",
)

COUNT = Text(
    "each rate ends at a milestone, but there are {rates} rates and {ends} milestones",
    "每个学习率都需要一个结束的 milestone，但这里有 {rates} 个学习率和 {ends} 个 milestone",
)
ORDER = Text(
    "milestones count from the first step and must rise, but {later} follows {earlier}",
    "milestone 从第一步算起且必须递增，但 {later} 排在 {earlier} 之后",
)


@RULE.on(BuiltinCalled, [PIECEWISE_RATES])
def check(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    ends, rates = items_of(call.get(0, "milestone")), items_of(call.get(1, "learning_rates"))
    site = call.site_of(0, "milestone") or call.site
    if ends is not None and rates is not None and len(ends) != len(rates):
        raises(report, site, COUNT.format(rates=len(rates), ends=len(ends)))
        return
    steps = [step for step in map(as_int, ends or ()) if step is not None]
    for earlier, later in zip(steps, steps[1:]):
        if later < earlier:
            raises(report, site, ORDER.format(earlier=earlier, later=later))
            return
