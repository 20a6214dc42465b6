"""`Tensor` is given sizes or values one by one.

PyTorch's `Tensor(2, 3)` makes a matrix of that shape. MindSpore's takes the data, and then a dtype.

Bad:

    print(Tensor(1, 3, 8, 8).shape)

Good:

    print(ops.zeros((1, 3, 8, 8)).shape)

Fix: Makes zeros of that shape. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, combine, replace, surround
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.api.symbols import TENSOR
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Unknown
from msls.values.plain import scalar_kind

RULE = Rule(
    "MS713",
    "tensor-of-sizes",
    __doc__,
    """把尺寸或数值逐个传给了 `Tensor`。

PyTorch 的 `Tensor(2, 3)` 创建该形状的矩阵。MindSpore 的 `Tensor` 先接受数据，再接受 dtype。

Fix: 改为创建该形状的全零张量。这是不安全的修复。
""",
)

MESSAGE = Text(
    "`Tensor` takes the data and then a dtype, not numbers one by one; for a shape use `ops.zeros`",
    "`Tensor` 接受数据和 dtype，而不是逐个传入的数；按形状创建请用 `ops.zeros`",
)
ZEROS = Text("make zeros of this shape", "创建该形状的全零张量")


@RULE.on(BuiltinCalled, [TENSOR, "mindspore.tensor"])
def check(fact: BuiltinCalled, report: Report) -> None:
    call, node = fact.call, fact.call.site.node
    if len(call.positional) < 2 or not isinstance(node, tree.Call):
        return
    kinds = {scalar_kind(each) for each in call.positional if not isinstance(each, Unknown)}
    # Only the first argument may be a number.
    if not kinds <= {"int", "float"} or not any(map(scalar_kind, call.positional[1:])):
        return
    fix = None
    if kinds == {"int"} and not call.keywords and not any(each.star for each in node.arguments):
        zeros = report.spell(call.site, "mindspore.ops.zeros")
        sizes = call.site.at(tree.Node(node.arguments[0].start, node.arguments[-1].end))
        named = replace(call.site.at(node.function), zeros.text)
        fix = Fix(ZEROS, combine(named, surround(sizes, "(", ")"), zeros.import_change))
    report.fault(ALWAYS_RAISES, call.site, MESSAGE, fixes=[fix])
