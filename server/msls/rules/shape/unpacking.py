"""A shape, or a tensor, is unpacked into another number of names.

The input has another rank than the code expects. A tensor is unpacked along its first axis.
Compiled code does not count: it drops what is left over.

Bad:

    tokens = ops.ones((2, 49, 8))
    batch, channels, height, width = tokens.shape

Good:

    tokens = ops.ones((2, 49, 8))
    batch, length, channels = tokens.shape
"""

from __future__ import annotations

from msls.interpreter.facts.sequences import CountsDiffer
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.slips import VALUES_LEFT_OVER
from msls.rules.common.operations import ceiling
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history, shape_text
from msls.text.language import Text, counted
from msls.values.plain import TupleValue
from msls.values.tensors import Tensor

RULE = Rule(
    "MS521",
    "unpacked-shape",
    __doc__,
    """形状或张量被解包给了个数不符的变量。

输入的维数与代码的预期不同。张量是沿第 0 轴解包的。被编译的代码不检查个数，多出来的值会被丢弃。
""",
)

SIZES = Text(
    "{names} cannot take {count} of the shape {shape}", "{names}无法接收形状 {shape} 中的 {count}"
)
ROWS = Text(
    "{names} cannot take the {count} of a tensor of shape {shape}",
    "{names}无法接收形状为 {shape} 的张量沿第 0 轴的 {count}",
)
NAME, SIZE = Text("name", "变量"), Text("size", "尺寸")
ROW = Text("row", "切片")


@RULE.on(CountsDiffer)
def check(fact: CountsDiffer, report: Report) -> None:
    value = fact.value
    tensor = value.measures if isinstance(value, TupleValue) else value
    if not isinstance(tensor, Tensor):
        return
    wording, noun = (ROWS, ROW) if tensor is value else (SIZES, SIZE)
    names, count = counted(fact.needed, NAME), counted(fact.count, noun)
    message = wording.format(names=names, count=count, shape=shape_text(tensor))
    behaviour = VALUES_LEFT_OVER if fact.count > fact.needed else ALWAYS_RAISES
    report.fault(behaviour, fact.target, message, history(tensor), at_most=ceiling(report))
