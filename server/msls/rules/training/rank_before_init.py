"""The rank or the number of devices is asked for before `init()`.

MindSpore 2.0 raises. Later releases answer as for a single device, so every process takes rank 0
and reads the whole data set.

Bad:

    from mindspore.communication import get_rank, init

    def main():
        rank = get_rank()
        init()

Good:

    from mindspore.communication import get_rank, init

    def main():
        init()
        rank = get_rank()
"""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.training import RANK_BEFORE_INIT
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text

RULE = Rule(
    "MS668",
    "rank-before-init",
    __doc__,
    """在 `init()` 之前查询 rank 或设备数量。

MindSpore 2.0 会报错。之后的版本按单设备作答，于是每个进程都把自己当作 rank 0，并读取整个数据集。
""",
)

MESSAGE = Text("`{name}` is called before `init()`", "`{name}` 在 `init()` 之前被调用")
INIT = Text("`init()` comes only here", "`init()` 在此处才被调用")
_INIT = "mindspore.communication.init"
_ASKING = [f"mindspore.communication.get_{what}" for what in ("rank", "group_size", "local_rank")]


@RULE.on(BuiltinCalled, [_INIT, *_ASKING])
def check(fact: BuiltinCalled, report: Report) -> None:
    query = report.query
    # Each definition that is evaluated alone is a run of its own.
    asked = report.memory.setdefault(report.context.alone, [])
    if asked is None:
        return
    if fact.name != _INIT:
        if not report.context.caught and not query.is_on_a_fork:
            asked.append(fact)
        return
    report.memory[report.context.alone] = None
    for early in asked:
        message = MESSAGE.format(name=early.name.rpartition(".")[2])
        notes = [(fact.call.site, INIT)]
        report.fault(RANK_BEFORE_INIT, early.call.site, message, notes, at_most=Severity.WARNING)
