"""An `ops.Custom` meets a dynamic shape in a way that it does not support.

In graph mode a dynamic shape needs an aot operator with `out_shape=None`, a C++ function
`<Name>InferShape` exported from its library and, from MindSpore 2.6, `reg_info`, which on Ascend is
generated. A pyfunc or a Python `out_shape` does not work. The other way out is to drop
`set_inputs`, so that each shape is compiled on its own. `ops.Custom` has no `dyn_shapes` argument,
nor any other switch.

Bad:

    def clip(x):
        return np.clip(x, 0, 1)

    op = ops.Custom(clip, lambda s: s, ms.float32, "pyfunc", dyn_shapes=[(None, 3)])
    print(op(ops.ones((2, 3))))

Good:

    def clip(x):
        return np.clip(x, 0, 1)

    op = ops.Custom(clip, lambda s: s, ms.float32, "pyfunc")
    print(op(ops.ones((2, 3))))

Fix: Removes an argument that `ops.Custom` does not have, which is safe.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.fix import Fix
from msls.interpreter.facts.custom_operators import CustomCalled, CustomCreated
from msls.interpreter.state.custom_operators import CUSTOM_PARAMETERS, CustomOperator
from msls.knowledge import behaviours
from msls.rules.common.dynamic_sizes import declared_at
from msls.rules.dynamic._shared import dynamic_axis_in
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.base import Unknown
from msls.values.plain import as_str

RULE = Rule(
    "MS403",
    "dynamic-custom-op",
    __doc__,
    """`ops.Custom` 以它不支持的方式遇到了动态形状。

在图模式下，动态形状需要 aot 算子，并且 `out_shape=None`、库中导出 C++ 函数 `<Name>InferShape`，
从 MindSpore 2.6 起还需要 `reg_info`（在 Ascend 上会自动生成）。pyfunc 或 Python 的 `out_shape` 都
不行。另一种办法是去掉 `set_inputs`，让每种形状各自编译。
`ops.Custom` 没有 `dyn_shapes` 参数，也没有别的开关。

Fix: 删除 `ops.Custom` 没有的参数，这是安全的。
""",
)

KEYWORD = Text("`ops.Custom` has no `{name}` argument", "`ops.Custom` 没有 `{name}` 参数")
PYFUNC = Text(
    "a pyfunc operator cannot take a dynamic shape; use an aot operator with a C++ infer "
    "function, or drop `set_inputs`",
    "pyfunc 算子不支持动态形状；请改用带 C++ 推导函数的 aot 算子，或去掉 `set_inputs`",
)
PYTHON_INFER = Text(
    "a dynamic shape needs `out_shape=None` and an `InferShape` function in C++",
    "动态形状需要 `out_shape=None` 以及 C++ 的 `InferShape` 函数",
)
NO_REG_INFO = Text(
    "with a dynamic shape, an aot operator needs `reg_info`",
    "遇到动态形状时，aot 算子需要 `reg_info`",
)
NO_REG_INFO_UNLESS_ASCEND = Text(
    "with a dynamic shape, an aot operator needs `reg_info`, unless the device is Ascend",
    "遇到动态形状时，aot 算子需要 `reg_info`，除非设备是 Ascend",
)
MADE = Text("the operator is made here", "算子在此处创建")
REMOVE = Text("remove `{name}`", "删除 `{name}`")


@RULE.on(CustomCreated)
def check_keywords(fact: CustomCreated, report: Report) -> None:
    call = fact.operator.call
    for name in call.keywords:
        if name not in CUSTOM_PARAMETERS:
            change = arguments.remove_argument(call, name) if "dyn" in name else None
            site = arguments.argument_at(call, name) or call.site
            fix = Fix(REMOVE.format(name=name), change, safe=True)
            report.fault(behaviours.ALWAYS_RAISES, site, KEYWORD.format(name=name), fixes=[fix])


@RULE.on(CustomCalled)
def check_call(fact: CustomCalled, report: Report) -> None:
    operator, size = fact.operator, dynamic_axis_in(fact.call.values)
    out_shape = operator.get("out_shape")
    if size is None or isinstance(out_shape, Unknown):
        return
    if operator.func_type == "pyfunc":
        behaviour, message = behaviours.PYFUNC_WITH_DYNAMIC_SHAPE, PYFUNC
    elif operator.func_type != "aot":
        return
    elif out_shape is not None:
        behaviour, message = behaviours.AOT_WITH_PYTHON_OUT_SHAPE, PYTHON_INFER
    elif _lacks_reg_info(operator, report):
        behaviour, message = behaviours.AOT_WITHOUT_REG_INFO, NO_REG_INFO
    else:
        return
    at_most = Severity.ERROR
    if message is NO_REG_INFO and _may_be_for_ascend(operator, report):
        message, at_most = NO_REG_INFO_UNLESS_ASCEND, Severity.INFORMATION
    related = [(operator.call.site, MADE), declared_at(size)]
    report.fault(behaviour, fact.call.site, message, related, at_most=at_most)


def _lacks_reg_info(operator: CustomOperator, report: Report) -> bool:
    """On Ascend, every aot operator gets one from its installed package."""
    query = report.query
    if operator.registrations or as_str(operator.get("func")) is None:
        return False
    return query.device != "Ascend" and query.ascend_name(operator) is None


def _may_be_for_ascend(operator: CustomOperator, report: Report) -> bool:
    """Its C++ file may hold no kernel, but only the infer functions of an Ascend C operator."""
    return report.query.device is None and not report.query.has_own_kernel(operator)
