"""Compiled code uses `is` on something that a graph cannot tell apart.

`is None`, `is True` and `is False` work everywhere. For two Cells `is` raises. For two tensors it
raises on MindSpore 2.0 and under STRICT, and is else False even for the same object. For strings,
numbers and dtypes it raises on 2.0 only.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Similarity(nn.Cell):
        def construct(self, query, key=None):
            if key is None:
                key = query
            return ops.ones_like(query) if key is query else query * key

    assert Similarity()(Tensor([3.0])) == 1

Good:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Similarity(nn.Cell):
        def construct(self, query, key=None):
            return ops.ones_like(query) if key is None else query * key

    assert Similarity()(Tensor([3.0])) == 1

Fix: For strings, numbers and dtypes, writes `==`, which is safe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, transform
from msls.interpreter.facts.python import IdentityCompared
from msls.knowledge import behaviours
from msls.knowledge.api import CELL
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.objects import Instance
from msls.values.plain import DType, scalar_kind
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS306",
    "identity-comparison",
    __doc__,
    """被编译的代码对图无法区分的对象使用了 `is`。

`is None`、`is True` 和 `is False` 在各版本都可用。对两个 Cell 使用 `is` 会报错。对两个张量使用时，
在 MindSpore 2.0 上和 STRICT 级别下会报错，其他情况下即使是同一个对象结果也是 False。
对字符串、数字和 dtype 使用时只在 2.0 上报错。

Fix: 对字符串、数字和 dtype 改用 `==`，这是安全的。
""",
)

CELLS = Text(
    "a graph cannot compare Cells with `is`; do it in `__init__`",
    "图中不能用 `is` 比较 Cell；应在 `__init__` 中比较",
)
TENSORS = Text(
    "a graph cannot tell whether two tensors are one object; test for None instead",
    "图无法判断两个张量是否为同一个对象；应改为判断是否为 None",
)
VALUES = Text(
    "`is` works only with None, True and False; use `==`",
    "`is` 只能用于 None、True 和 False；应使用 `==`",
)
USE_EQUALS = Text("compare by value", "改为按值比较")


@RULE.on(IdentityCompared)
def check(fact: IdentityCompared, report: Report) -> None:
    operands, site = (fact.left, fact.right), fact.site
    compilation = report.context.compilation
    if all(isinstance(value, Instance) and value.is_a(CELL) for value in operands):
        report.fault(behaviours.RAISES_IN_GRAPH, site, CELLS)
    elif all(isinstance(value, Tensor) and value.role is not Role.NUMPY for value in operands):
        is_strict = compilation is not None and compilation.strict
        report.fault(
            behaviours.RAISES_IN_GRAPH if is_strict else behaviours.TENSOR_IDENTITY, site, TENSORS
        )
    elif isinstance(fact.right, DType) or scalar_kind(fact.right) in ("str", "int", "float"):
        fix = Fix(USE_EQUALS, transform(site, "compare_by_value"), safe=True)
        report.fault(behaviours.RAISES_IN_GRAPH_ON_2_0, site, VALUES, fixes=[fix])
