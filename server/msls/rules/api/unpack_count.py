"""A tuple of tensors is unpacked into too many or too few targets.

`nn.LSTM` gives `output, (h, c)`, `nn.GRU` gives `output, h`, and a Cell gives what its `construct`
returns. Compiled code does not count: it drops the values that are left over.

Bad:

    output, h, c = nn.LSTM(3, 4)(ops.ones((5, 2, 3)))

Good:

    output, (h, c) = nn.LSTM(3, 4)(ops.ones((5, 2, 3)))
"""

from __future__ import annotations

from msls.interpreter.facts.misuse import UnpackedUnevenly
from msls.interpreter.state.results import GradientResult
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.slips import VALUES_LEFT_OVER
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM
from msls.text.language import Text

RULE = Rule(
    "MS715",
    "unpack-count",
    __doc__,
    """把张量元组解包给了过多或过少的目标。

`nn.LSTM` 返回 `output, (h, c)`，`nn.GRU` 返回 `output, h`，Cell 返回其 `construct` 的返回值。
被编译的代码不检查个数，多出来的值会被丢弃。
""",
)

MESSAGE = Text(
    "a tuple of {have} is unpacked into {need} targets", "把 {have} 元组解包给了 {need} 个目标"
)


@RULE.on(UnpackedUnevenly)
def check(fact: UnpackedUnevenly, report: Report) -> None:
    # How many values a function gives often depends on the very test that leads here.
    if isinstance(fact.value, GradientResult) or report.is_on_undecided_branch:
        return
    have = len(fact.value.items or ())
    behaviour = VALUES_LEFT_OVER if have > fact.targets else ALWAYS_RAISES
    message = MESSAGE.format(have=have, need=fact.targets)
    report.fault(behaviour, fact.target, message, [(fact.value.origin, VALUE_COMES_FROM)])
