"""A function from `ops.CustomOpBuilder` is used while graph mode is set.

From MindSpore 2.8, the module gives its C++ functions only in PyNative, and else raises
AttributeError. Stay in PyNative, where `jit` can still compile the caller. For graph mode, register
the operator in C++, and describe it in a YAML file that is passed as `op_def`.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)
    builder = ops.CustomOpBuilder("cycling", "cycle_module.cpp")

    def cycle(x):
        return builder.load().cycle(x, [3])

Good:

    ms.set_context(mode=ms.PYNATIVE_MODE)
    builder = ops.CustomOpBuilder("cycling", "cycle_module.cpp")

    def cycle(x):
        return builder.load().cycle(x, [3])
"""

from __future__ import annotations

from msls.interpreter.facts.custom_operators import ExtensionRead
from msls.knowledge.ascend import BUILT_FUNCTION_IN_GRAPH_MODE
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import last_name
from msls.text.language import Text

RULE = Rule(
    "MS807",
    "built-function-in-graph-mode",
    __doc__,
    """在设置了图模式时使用了 `ops.CustomOpBuilder` 构建的函数。

从 MindSpore 2.8 起，模块只在 PyNative 模式下提供其 C++ 函数，否则抛出 AttributeError。请保持
PyNative 模式，此时仍可用 `jit` 编译调用方。若要使用图模式，需在 C++ 中注册该算子，并用 YAML 文件
描述它，通过 `op_def` 传入。
""",
    result_stands=True,
)

MESSAGE = Text(
    "graph mode is set, where `{name}` needs a YAML definition in the builder's `op_def`; add one, "
    "or use PyNative",
    "已设置图模式，此时 `{name}` 需要通过构建器的 `op_def` 提供 YAML 定义；请补上，或改用 "
    "PyNative 模式",
)
BUILT = Text("it is built here, without `op_def`", "在此处构建，没有 `op_def`")


@RULE.on(ExtensionRead)
def check(fact: ExtensionRead, report: Report) -> None:
    if fact.is_new_in_graph_mode:
        message, related = MESSAGE.format(name=fact.name), [(fact.extension.builder.site, BUILT)]
        report.fault(BUILT_FUNCTION_IN_GRAPH_MODE, last_name(fact.site), message, related)
