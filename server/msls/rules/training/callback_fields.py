"""A callback reads a field that the run's arguments do not have, or do not have yet.

`run_context.original_args()` has `cur_epoch_num` from the first epoch on, and `net_outputs` after
the first step. `metrics` comes only with an evaluation, and `Model.eval` has no epochs and no
optimizer.

Bad:

    class Log(ms.Callback):
        def on_train_step_end(self, run_context):
            print(run_context.original_args().net_output)

    data = ms.dataset.NumpySlicesDataset({"x": np.ones((2, 3), np.float32)}).batch(2)
    ms.Model(nn.Dense(3, 1)).train(1, data, Log())

Good:

    class Log(ms.Callback):
        def on_train_step_end(self, run_context):
            print(run_context.original_args().net_outputs)

    data = ms.dataset.NumpySlicesDataset({"x": np.ones((2, 3), np.float32)}).batch(2)
    ms.Model(nn.Dense(3, 1)).train(1, data, Log())

Fix: Corrects a misspelt field. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace, surround
from msls.interpreter.facts.training import RunFieldRead
from msls.knowledge.training import LATE_RUN_FIELDS, MOMENTS, RUN_FIELDS
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import RENAME, nearest, raises, suggesting
from msls.rules.wording import last_name
from msls.text.language import Text

RULE = Rule(
    "MS665",
    "callback-fields",
    __doc__,
    """回调读取了运行参数中不存在、或此时还不存在的字段。

`run_context.original_args()` 从第一轮开始才有 `cur_epoch_num`，第一步之后才有 `net_outputs`。
`metrics` 只在评估时才有，`Model.eval` 则没有轮次和优化器。

Fix: 改正拼错的字段名。这是不安全的修复。
""",
)

NO_SUCH = Text("the run's arguments have no `{name}`", "运行参数中没有 `{name}`")
NOT_IN = Text(
    "the arguments of `Model.{method}` have no `{name}`",
    "`Model.{method}` 的运行参数中没有 `{name}`",
)
NOT_YET = Text(
    "the run's arguments have no `{name}` before the first `{moment}`",
    "第一次 `{moment}` 之前，运行参数中还没有 `{name}`",
)
OF_CONTEXT = Text(
    "`{name}` is a field of `original_args()`, not of the context",
    "`{name}` 是 `original_args()` 的字段，而不是上下文的属性",
)
STARTED = Text("the run is started here", "运行在此处开始")
_OTHER_NAMES = {"loss": "net_outputs", "epoch": "cur_epoch_num", "step": "cur_step_num"}


@RULE.on(RunFieldRead)
def check(fact: RunFieldRead, report: Report) -> None:
    name, site, late = fact.name, last_name(fact.site), LATE_RUN_FIELDS[fact.method]
    if fact.of_context:
        through = Fix(
            RENAME.format(name=f"original_args().{name}"), surround(site, "original_args().", "")
        )
        raises(report, site, OF_CONTEXT.format(name=name), (), [through])
        return
    if (name in RUN_FIELDS and name not in late) or _is_set_by_the_project(name, report):
        return
    notes = [(fact.started, STARTED)]
    if name not in RUN_FIELDS:
        near = _OTHER_NAMES.get(name) or nearest(name, RUN_FIELDS)
        fix = Fix(RENAME.format(name=near), replace(site, near)) if near else None
        raises(report, site, suggesting(NO_SUCH.format(name=name), near), notes, [fix])
    elif report.query.frame.decisions or report.query.is_on_a_fork:
        # It may have asked first, or come here only in later rounds.
        return
    elif (moment := late[name]) is None:
        raises(report, site, NOT_IN.format(method=fact.method, name=name), notes)
    elif MOMENTS.index(fact.moment) < MOMENTS.index(moment):
        raises(report, site, NOT_YET.format(name=name, moment=moment), notes)


def _is_set_by_the_project(name: str, report: Report) -> bool:
    return any(
        not scope.is_on_first_parameter(write.target)
        for module in report.query.modules.values()
        if name in module.source.text
        for scope in module.source.index.scopes()
        for write in scope.attribute_writes.get(name, ())
    )
