"""An Ascend C operator is given attributes in PyNative, or at jit level O2.

By MindSpore's documentation, `ops.Custom` passes only Tensors to such an operator there. Wrapping
the value in a Tensor does not help, as the kernel reads an attribute. Compile the call, in graph
mode or with `jit`, and set jit level O0 or O1: the default on the Ascend 910A is O2. From 2.6,
`ops.CustomOpBuilder` builds an operator that takes attributes in PyNative.

Bad:

    cycle = ops.Custom("aclnnCycle", lambda x, _: x, ms.float16, func_type="aot")
    print(cycle(Tensor([1.0, 2.0], ms.float16), [3]))

Good:

    cycle = ops.Custom("aclnnCycle", lambda x, _: x, ms.float16, func_type="aot")
    print(ms.jit(lambda x: cycle(x, [3]))(Tensor([1.0, 2.0], ms.float16)))
"""

from __future__ import annotations

from msls.interpreter.facts.custom_operators import CustomCalled
from msls.knowledge.ascend import CUSTOM_OP_BUILDER_SINCE
from msls.knowledge.effects import Mode
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.objects import items_of
from msls.values.plain import scalar_kind

RULE = Rule(
    "MS804",
    "attribute-in-pynative",
    __doc__,
    """在 PyNative 模式下或 jit level 为 O2 时向 Ascend C 算子传入了属性。

据 MindSpore 的文档，这两种情况下 `ops.Custom` 只能向此类算子传递 Tensor。把值包装成 Tensor 也
无济于事，因为内核读取的是属性。请在图模式下或用 `jit` 编译该调用，并把 jit level 设为 O0 或 O1：
Ascend 910A 上的默认值是 O2。
从 2.6 起，也可以用 `ops.CustomOpBuilder` 构建能在 PyNative 模式下接受属性的算子。
""",
)

MESSAGE = Text(
    "in PyNative, `ops.Custom` cannot pass attributes to an Ascend C operator, not even as "
    "Tensors; {way_out}",
    "PyNative 模式下，`ops.Custom` 无法向 Ascend C 算子传递属性，包装成 Tensor 也不行；{way_out}",
)
AT_O2 = Text(
    "at jit level O2, or with the GE backend, `ops.Custom` cannot pass attributes to an Ascend C "
    "operator, not even as Tensors; use jit level O0 or O1 and MindSpore's own backend",
    "jit level 为 O2 或使用 GE 后端时，`ops.Custom` 无法向 Ascend C 算子传递属性，包装成 Tensor "
    "也不行；请使用 O0 或 O1 以及 MindSpore 自己的后端",
)
CHOSEN = Text("it is chosen here", "在此处选择")
COMPILE = Text(
    'use graph mode with `jit_level` "O0" or "O1", not "O2", the default on the 910A',
    '请使用图模式，且 `jit_level` 取 "O0" 或 "O1"，不能是 910A 上默认的 "O2"',
)
EITHER = Text(
    "{compile}; or build it with `ops.CustomOpBuilder`",
    "{compile}；或改用 `ops.CustomOpBuilder` 构建",
).format(compile=COMPILE)
GRAPH_MODE = Text(
    "{compile} (`ops.CustomOpBuilder` needs MindSpore 2.6)",
    "{compile}（`ops.CustomOpBuilder` 需要 MindSpore 2.6）",
).format(compile=COMPILE)


@RULE.on(CustomCalled)
def check(fact: CustomCalled, report: Report) -> None:
    query, call, mode = report.query, fact.call, report.context.mode
    at_o2 = report.context.compilation and report.context.compilation.at_o2
    if (mode is Mode.GRAPH and not at_o2) or not call.is_written:
        return
    if not query.ascend_name(fact.operator):
        return
    defined, info = query.definition_of(fact.operator), fact.operator.reg_info
    if defined and defined.definition.of("attr"):
        has_attribute = len(call.positional) > len(defined.definition.of("input"))
    elif info and info.of("attr"):
        has_attribute = len(call.positional) > len(info.of("input"))
    else:
        given = (item for value in call.positional for item in items_of(value) or (value,))
        has_attribute = not (defined or info) and any(map(scalar_kind, given))
    if has_attribute and at_o2:
        report.add(Severity.WARNING, call.site, AT_O2, [(at_o2, CHOSEN)])
    elif has_attribute:
        way_out = EITHER if query.release.version >= CUSTOM_OP_BUILDER_SINCE else GRAPH_MODE
        severity = Severity.WARNING if mode is Mode.PYNATIVE else Severity.INFORMATION
        report.add(severity, call.site, MESSAGE.format(way_out=way_out), depends_on_mode=True)
