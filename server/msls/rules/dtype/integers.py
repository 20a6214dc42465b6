"""An index, a size or an axis is not an integer.

`/` gives a float even where it divides evenly. Unlike PyTorch, MindSpore on the CPU also refuses a
NumPy array as an index.

Bad:

    x = ops.ones((2, 8))
    print(x[:, : x.shape[1] / 2])

Good:

    x = ops.ones((2, 8))
    print(x[:, : x.shape[1] // 2])

Fix: Writes `//` for `/`, or a whole number without its point, where that stands in the call. It is
safe for a number, and unsafe for a division.
"""

from __future__ import annotations

from msls.fixes.expressions import token_between
from msls.fixes.fix import Fix, replace
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.tensor_behaviours import FLOAT_SIZE_OF_A_FILLED_TENSOR, TRUNCATED_SIZES_ON_2_0
from msls.operators.facts import IndexRefused, NotAnInteger
from msls.operators.registry import Operation
from msls.rules.common.operations import on_cpu, refuse, subject
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, WRITE, kind_of
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Value
from msls.values.objects import items_of
from msls.values.plain import Const
from msls.values.tensors import Tensor

RULE = Rule(
    "MS605",
    "not-an-integer",
    __doc__,
    """索引、尺寸或轴不是整数。

即使能够整除，`/` 的结果也是浮点数。
与 PyTorch 不同，MindSpore 在 CPU 上也不接受 NumPy 数组作为索引。

Fix: 若 `/` 或带小数点的整数就写在调用中，则改为 `//` 或去掉小数点。
后者是安全的修复，前者是不安全的。
""",
)

INDEX = Text(
    "`{operator}` needs integer indices but gets a float", "`{operator}` 需要整数索引，却得到浮点数"
)
ARRAY = Text(
    "`{operator}` is indexed with a NumPy array; make it a Tensor or a list",
    "`{operator}` 用 NumPy 数组作索引；应改用 Tensor 或列表",
)
ENTRY = Text(
    "`{operator}` needs each size or axis to be an integer but gets {kind}",
    "`{operator}` 要求每个尺寸或轴都是整数，却得到{kind}",
)


@RULE.on(IndexRefused)
def check_index(fact: IndexRefused, report: Report) -> None:
    op, notes = fact.op, [(fact.index.origin, VALUE_COMES_FROM)]
    if isinstance(fact.index, Tensor):
        message, at_most = on_cpu(report, ARRAY.format(operator=subject(op)))
        refuse(report, op, message, notes, at_most=at_most)
    else:
        refuse(report, op, INDEX.format(operator=subject(op)), notes, [_whole(op, fact.index)])


@RULE.on(NotAnInteger)
def check_entry(fact: NotAnInteger, report: Report) -> None:
    op, entry = fact.op, fact.entry
    if not report.is_explained([op.call.site], op.call.site):
        is_filled = op.name in TRUNCATED_SIZES_ON_2_0 and items_of(entry) is None
        behaviour = FLOAT_SIZE_OF_A_FILLED_TENSOR if is_filled else ALWAYS_RAISES
        message = ENTRY.format(operator=subject(op), kind=kind_of(entry))
        refuse(
            report,
            op,
            message,
            [(entry.origin, VALUE_COMES_FROM)],
            [_whole(op, entry)],
            behaviour=behaviour,
        )


def _whole(op: Operation, value: Value) -> Fix | None:
    site = value.origin
    if site is None or not op.call.site.contains(site):
        return None
    node, number = site.node, value.value if isinstance(value, Const) else None
    if isinstance(node, tree.Binary) and node.operator == "/":
        slash = token_between(site, "/", node.left.end, node.right.start)
        return Fix(WRITE.format(text="//"), replace(slash, "//"))
    if isinstance(node, tree.Constant) and isinstance(number, float) and number.is_integer():
        return Fix(WRITE.format(text=int(number)), replace(site, str(int(number))), safe=True)
    return None
