"""An `ops.Custom` meets a dynamic shape in a way that it does not support.

In graph mode a dynamic shape needs an aot operator with `out_shape=None`, a C++ function
`<Name>InferShape` exported from its library and, from MindSpore 2.7, `reg_info`. A pyfunc or a
Python `out_shape` does not work. The other way out is to drop `set_inputs`, so that each shape is
compiled on its own. `ops.Custom` has no `dyn_shapes` argument, nor any other switch.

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
from msls.interpreter.state.custom_operators import CUSTOM_PARAMETERS
from msls.knowledge import behaviours
from msls.rules.common.dynamic_sizes import declared_at
from msls.rules.dynamic._shared import dynamic_axis_in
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
从 MindSpore 2.7 起还需要 `reg_info`。pyfunc 或 Python 的 `out_shape` 都不行。另一种办法是去掉
`set_inputs`，
让每种形状各自编译。`ops.Custom` 没有 `dyn_shapes` 参数，也没有别的开关。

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
    # An Ascend C operator without `reg_info` gets it from its installed package.
    elif not operator.registrations and "aclnn" not in (as_str(operator.get("func")) or "aclnn"):
        behaviour, message = behaviours.AOT_WITHOUT_REG_INFO, NO_REG_INFO
    else:
        return
    report.fault(
        behaviour, fact.call.site, message, [(operator.call.site, MADE), declared_at(size)]
    )
