"""A name is asked of a checkpoint that does not have it.

That is an entry which is read, popped or deleted, or a filter of `load_checkpoint` that leaves
nothing.

Bad:

    ms.save_checkpoint(nn.Dense(3, 2), "net.ckpt", append_dict={"epoch": 3})
    print(ms.load_checkpoint("net.ckpt")["epoch_num"])

Good:

    ms.save_checkpoint(nn.Dense(3, 2), "net.ckpt", append_dict={"epoch": 3})
    print(ms.load_checkpoint("net.ckpt")["epoch"])
"""

from __future__ import annotations

from difflib import get_close_matches

from msls.interpreter.facts.checkpoints import AllFilteredOut
from msls.interpreter.facts.settings import EntryMissing
from msls.interpreter.state.checkpoints import LOADED, weights_in
from msls.rules.checkpoint._shared import some, tell
from msls.rules.common.look_ups import is_failure_expected
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import shortened
from msls.text.language import Text

RULE = Rule(
    "MS877",
    "not-in-checkpoint",
    __doc__,
    """读取了 checkpoint 中不存在的名称。

包括读取、弹出或删除不存在的条目，以及 `load_checkpoint` 的过滤条件排除了全部条目。
""",
)

MISSING = Text(
    "what was loaded from `{file}` has no `{name}`; it has {names}",
    "从 `{file}` 加载的内容中没有 `{name}`；其中有 {names}",
)
EMPTY = Text(
    "the filter leaves nothing of `{file}`, which has {names}",
    "过滤之后 `{file}` 中没有剩下任何条目；该文件中有 {names}",
)


@RULE.on(EntryMissing)
def check(fact: EntryMissing, report: Report) -> None:
    if (file := LOADED.of(fact.owner)) is None or is_failure_expected(report.query):
        return
    names = list(weights_in(fact.owner))
    nearest = dict.fromkeys([*get_close_matches(fact.name[:100], names), *names])
    message = MISSING.format(file=file.name, name=shortened(fact.name), names=some(list(nearest)))
    tell(report, Severity.ERROR, fact.site, file, message)


@RULE.on(AllFilteredOut)
def check_filter(fact: AllFilteredOut, report: Report) -> None:
    message = EMPTY.format(file=fact.file.name, names=some(list(fact.file.entries)))
    tell(report, Severity.ERROR, fact.call.site, fact.file, message)
