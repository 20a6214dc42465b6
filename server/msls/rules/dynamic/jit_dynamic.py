"""The `dynamic` option of `jit` is given a wrong value.

`dynamic` is the int 0 or 1: not a bool, and not a list of axes. To name axes, use `enable_dynamic`.
MindSpore 2.0 has neither, and takes `input_signature` instead.

Bad:

    @ms.jit(dynamic=[0])
    def shift(x):
        return x + 1

    print(shift(ops.ones((2, 2))))

Good:

    @ms.jit(dynamic=1)
    def shift(x):
        return x + 1

    print(shift(ops.ones((2, 2))))

Fix: Writes 0 or 1, which is safe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge import behaviours
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.constants import truth_of
from msls.values.objects import DictValue, content_of
from msls.values.plain import Const, as_int
from msls.values.tensors import Tensor

RULE = Rule(
    "MS410",
    "jit-dynamic",
    __doc__,
    """`jit` 的 `dynamic` 选项取值有误。

`dynamic` 是整数 0 或 1：不是布尔值，也不是轴的列表。要指定具体的轴，请使用 `enable_dynamic`。
MindSpore 2.0 两者都没有，应使用 `input_signature`。

Fix: 改为 0 或 1，这是安全的。
""",
)

VALUE = Text(
    "`dynamic` is a switch, the int 0 or 1; `enable_dynamic` names axes",
    "`dynamic` 是一个开关，取整数 0 或 1；指定轴请用 `enable_dynamic`",
)
WRITE = Text("write `dynamic={number}`", "改为 `dynamic={number}`")


@RULE.on(BuiltinCalled, ["mindspore.jit"])
def check(fact: BuiltinCalled, report: Report) -> None:
    value = fact.call.keywords.get("dynamic")
    if value is None:
        return
    written = fact.call.sites.get("dynamic")
    site = written or fact.call.site
    is_wrong_constant = isinstance(value, Const) and as_int(value) not in (0, 1)
    is_wrong = (
        is_wrong_constant or content_of(value) is not None or isinstance(value, (DictValue, Tensor))
    )
    if is_wrong and not report.holds(behaviours.JIT_DYNAMIC_OPTION):
        number = int(truth_of(value) is not False)
        fix = Fix(WRITE.format(number=number), replace(written, str(number)), safe=True)
        report.fault(behaviours.ALWAYS_RAISES, site, VALUE, fixes=[fix])
