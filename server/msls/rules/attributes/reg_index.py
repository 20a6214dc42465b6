"""An input or output of a `CustomRegOp` lacks its index or its name.

The index comes first, as in `.input(0, "x", "required")`. Inputs and outputs each count from 0.
A name in the place of the index raises at once; a missing index or name raises when `ops.Custom`
gets the registration. A repeated or skipped index is accepted on CPU, and is a warning.

Bad:

    F32 = ops.DataType.F32_Default
    info = ops.CustomRegOp().input("x", "required").output(0, "y").dtype_format(F32, F32)

Good:

    F32 = ops.DataType.F32_Default
    info = ops.CustomRegOp().input(0, "x", "required").output(0, "y").dtype_format(F32, F32)

Fix: Adds the index, which is safe. Renumbering is unsafe.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.custom_operators import CustomCreated, RegistrationExtended
from msls.interpreter.state.custom_operators import Step
from msls.knowledge.behaviours import ALWAYS_RAISES, ALWAYS_WRONG
from msls.rules.common.registration import OPERATOR_MADE, argument_site, step_site
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.plain import as_int, scalar_kind

RULE = Rule(
    "MS201",
    "reg-index",
    __doc__,
    """`CustomRegOp` 的输入或输出缺少下标或名字。

下标在最前面，如 `.input(0, "x", "required")`。输入和输出各自从 0 开始计数。
把名字写在下标的位置会立即报错；缺少下标或名字会在 `ops.Custom` 拿到注册信息时报错。
下标重复或跳号在 CPU 上不会报错，因此只是警告。

Fix: 补上下标是安全的。重新编号是不安全的修复。
""",
)

NAME_FIRST = Text(
    '`{method}` takes the index first, then the name: `.{method}({index}, "{name}")`',
    '`{method}` 的第一个参数是下标，然后才是名字：`.{method}({index}, "{name}")`',
)
INCOMPLETE = Text("`{method}` needs both an index and a name", "`{method}` 需要同时给出下标和名字")
MISNUMBERED = Text(
    "this is {method} {index}, counted from 0, but has the index {given}",
    "这是第 {index} 个 {method}（从 0 计数），下标却是 {given}",
)
ADD_INDEX = Text("add the index {index}", "补上下标 {index}")
RENUMBER = Text("change the index to {index}", "把下标改为 {index}")


def _add_index(step: Step, index: int | None) -> Fix | None:
    if index is None or (step.get("index") is not None and "index" in step.call.keywords):
        return None
    change = arguments.insert_positional(step.call, 0, str(index))
    return Fix(ADD_INDEX.format(index=index), change, safe=True)


def _check_complete(step: Step, index: int | None, report: Report, created: Note | None) -> None:
    if step.get("index") is None or step.get("name") is None:
        fix = _add_index(step, index) if not step.call.positional and step.get("name") else None
        severity = Severity.ERROR if created else Severity.WARNING
        message = INCOMPLETE.format(method=step.method)
        report.fault(
            ALWAYS_RAISES, step_site(step), message, [created] if created else [], [fix], severity
        )


@RULE.on(RegistrationExtended)
def check_step(fact: RegistrationExtended, report: Report) -> None:
    step = fact.step
    if step.method not in ("input", "output"):
        return
    alike = [earlier for earlier in fact.earlier or () if earlier.method == step.method]
    index = None if fact.earlier is None else len(alike)
    given = step.get("index")
    if scalar_kind(given) == "str":
        message = NAME_FIRST.format(
            method=step.method, index=index or 0, name=step.text("index") or "x"
        )
        report.fault(ALWAYS_RAISES, step_site(step), message, fixes=[_add_index(step, index)])
        return
    _check_complete(step, index, report, None)
    number = as_int(given)
    if number is not None and number in [as_int(earlier.get("index")) for earlier in alike]:
        _report_misnumbered(step, len(alike), number, report)


def _report_misnumbered(step: Step, index: int, given: int, report: Report) -> None:
    site = argument_site(step, "index")
    fix = Fix(
        RENUMBER.format(index=index),
        replace(site, str(index)) if isinstance(site.node, tree.Constant) else None,
    )
    report.fault(
        ALWAYS_WRONG,
        site,
        MISNUMBERED.format(method=step.method, index=index, given=given),
        fixes=[fix],
    )


@RULE.on(CustomCreated)
def check_registration(fact: CustomCreated, report: Report) -> None:
    info = fact.operator.reg_info
    for steps in (info.of("input"), info.of("output")) if info else ():
        for index, step in enumerate(steps):
            if scalar_kind(step.get("index")) != "str":
                _check_complete(step, index, report, (fact.operator.call.site, OPERATOR_MADE))
            if (number := as_int(step.get("index")) or 0) >= len(steps):
                _report_misnumbered(step, index, number, report)
