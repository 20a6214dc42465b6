"""A pool with no stride moves by 1, not by its kernel size as in PyTorch.

`nn.MaxPool2d(2)` makes 8 × 8 into 7 × 7. The rule reports a pool with no stride and no padding over
a map that is known to be at least twice its kernel. Write `stride=1` if it is meant. Where a Dense
is built for the map as it is, it may well be meant, and the finding is information.

Bad:

    y = nn.MaxPool2d(2)(Tensor(np.ones((1, 1, 8, 8), np.float32)))
    assert y.shape == (1, 1, 4, 4)

Good:

    y = nn.MaxPool2d(2, stride=2)(Tensor(np.ones((1, 1, 8, 8), np.float32)))
    assert y.shape == (1, 1, 4, 4)

Fix: Adds the kernel size as the stride. It is unsafe, as it changes the output's shape.
"""

from __future__ import annotations

from msls.fixes.arguments import append_keyword
from msls.fixes.fix import Fix
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.knowledge.traits import Kind, traits_of
from msls.operators.facts import FeaturesFit, StridedByOne
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import CALLED_HERE, WRITE, short_name
from msls.text.language import Text
from msls.values.dimensions import product
from msls.values.tensors import Derivation, Tensor, steps_before

RULE = Rule(
    "MS727",
    "pool-stride",
    __doc__,
    """未指定步长的池化每次移动 1，而不是像 PyTorch 那样移动一个核的大小。

`nn.MaxPool2d(2)` 会把 8 × 8 变成 7 × 7。此规则报告未指定步长、没有填充、
且已知特征图至少是核的两倍的池化。若确属本意，请写明 `stride=1`。
若其后的 Dense 正是按这样的特征图创建的，则很可能属于本意，只给出提示。

Fix: 补上与核大小相同的步长。这会改变输出的形状，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "`{api}` strides by 1 unless it is given `{stride}`, so the map hardly shrinks",
    "未传入 `{stride}` 时，`{api}` 的步长为 1，特征图几乎不会缩小",
)


@RULE.on(StridedByOne)
def check(fact: StridedByOne, report: Report) -> None:
    op, made = fact.op, fact.op.construction
    call = made.call if made else op.call
    kernel = made.site_of("kernel_size") if made else call.site_of(1, "kernel_size")
    stride = op.traits.stride
    report.memory[call.site] = None
    fix = kernel and Fix(
        WRITE.format(text=f"{stride}={kernel.text}"), append_keyword(call, stride, kernel.text)
    )
    message = MESSAGE.format(api=short_name(op.name), stride=stride)
    report.fault(ALWAYS_WRONG, call.site, message, [(op.call.site, CALLED_HERE)], [fix])


@RULE.on(FeaturesFit)
def note_fit(fact: FeaturesFit, report: Report) -> None:
    """It says nothing of a pool behind which the map's size is lost, as in a global one."""
    for tensor, step in steps_before(fact.tensor) if report.memory else ():
        if _loses_the_size(tensor, step):
            return
        if step.site in report.memory:
            report.take_as_meant(step.site)


def _loses_the_size(made: Tensor, step: Derivation) -> bool:
    kind, area = traits_of(step.operator).kind, (made.shape or ())[2:]
    if area:
        return kind is Kind.ADAPTIVE_POOLING or product(area) == 1
    return kind is not Kind.RESHAPE and any(len(each.shape or ()) > 2 for each in step.inputs)
