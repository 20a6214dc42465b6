"""On Ascend, a Parameter is returned from control flow.

MindSpore's documentation says that this is slow there, and gives a warning in the log.
The result is right, so this is information. It has not been seen on an NPU.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Pick(nn.Cell):
        def __init__(self):
            super().__init__()
            self.floor = ms.Parameter(Tensor([0.0]), name="floor")

        def construct(self, x):
            if x.sum() > 0:
                return x
            return self.floor

    print(Pick()(Tensor([1.0])))

Good:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Pick(nn.Cell):
        def __init__(self):
            super().__init__()
            self.floor = ms.Parameter(Tensor([0.0]), name="floor")

        def construct(self, x):
            if x.sum() > 0:
                return x
            return self.floor.value()

    print(Pick()(Tensor([1.0])))

Fix: Returns `parameter.value()`, which is safe.
"""

from __future__ import annotations

from msls.fixes.expressions import with_suffix
from msls.fixes.fix import Fix
from msls.interpreter.facts.python import FunctionCompiled
from msls.interpreter.state.cells import is_parameter
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import quoted
from msls.text.language import Text

RULE = Rule(
    "MS319",
    "returned-parameter",
    __doc__,
    """在 Ascend 上，从控制流中返回了 Parameter。

据 MindSpore 的文档，这样做在 Ascend 上较慢，并会在日志中给出警告。结果是正确的，
因此只作为提示。此行为未在 NPU 上验证。

Fix: 改为返回 `parameter.value()`，这是安全的。
""",
)

MESSAGE = Text(
    "returning the Parameter `{name}` from control flow is slow on Ascend",
    "在 Ascend 上，从控制流中返回 Parameter `{name}` 会比较慢",
)
VALUE = Text("return its `.value()`", "返回它的 `.value()`")


@RULE.on(FunctionCompiled)
def check(_: FunctionCompiled, report: Report) -> None:
    frame = report.query.frame
    if (
        not frame.run_time_tests
        or not report.context.compilation
        or report.query.device != "Ascend"
    ):
        return
    for site, value in frame.returns:
        if site is not None and is_parameter(value):
            fix = Fix(VALUE, with_suffix(site, ".value()"), safe=True)
            message = MESSAGE.format(name=quoted(site))
            report.add(Severity.INFORMATION, site, message, fixes=[fix], depends_on_mode=True)
