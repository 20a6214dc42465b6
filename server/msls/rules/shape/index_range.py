"""An index lies beyond the end of its axis, or of a shape.

This covers subscripts, `x.shape[n]`, the bounds of `slice`, `narrow` and `topk`, an Embedding's
`padding_idx`, and index tensors that are written out: those of the gather and scatter operators, an
Embedding's ids and class labels. Only a kernel looks into an index tensor, so that finding depends
on the device.

Bad:

    scores = ops.ones((2, 3))
    print(scores[:, 3])

Good:

    scores = ops.ones((2, 3))
    print(scores[:, 2])
"""

from __future__ import annotations

from msls.interpreter.facts.cells import CellCreated
from msls.interpreter.facts.sequences import ItemMissing
from msls.interpreter.state.layers import builtin_name, construction_of
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.traits import Kind, traits_of
from msls.operators.facts import Fault
from msls.rules.common.operations import ceiling
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history, shape_text
from msls.rules.shape._refusal import report_refusals
from msls.rules.wording import VALUE_COMES_FROM, quoted
from msls.text.language import Text
from msls.values.plain import TupleValue, as_int
from msls.values.tensors import Tensor

RULE = Rule(
    "MS518",
    "index-out-of-range",
    __doc__,
    """索引超出了所在轴或形状的范围。

包括下标、`x.shape[n]`、`slice`、`narrow` 和 `topk` 的边界、Embedding 的 `padding_idx`，
以及直接写出的索引张量：
gather 和 scatter 类算子的索引、Embedding 的 id 和类别标签。只有 kernel 会查看索引张量的内容，
因此这类结果取决于设备。
""",
)

NO_SIZE = Text(
    "`{item}` is out of range: the tensor has shape {shape}",
    "`{item}` 越界：该张量的形状是 {shape}",
)
NO_TENSOR = Text(
    "`{item}` is out of range: the tuple has length {count}",
    "`{item}` 越界：该元组的长度是 {count}",
)
PADDING = Text(
    "`padding_idx` is {index}, but the table has {size} rows, counted from 0",
    "`padding_idx` 是 {index}，但词表只有 {size} 行，下标从 0 开始",
)


@RULE.on(CellCreated)
def check_padding(fact: CellCreated, report: Report) -> None:
    layer = traits_of(builtin_name(fact.cell))
    made = construction_of(fact.cell) if layer.kind is Kind.EMBEDDING else None
    if made is None or "padding_idx" not in made.settings:
        return
    given = made.settings["padding_idx"], made.settings.get(layer.takes)
    index, size = map(as_int, given)
    if index is not None and size is not None and index >= size > 0:
        notes = [(value.origin, VALUE_COMES_FROM) for value in given if value]
        message = PADDING.format(index=index, size=size)
        site = made.site_of("padding_idx") or fact.call.site
        report.fault(ALWAYS_RAISES, site, message, notes, at_most=ceiling(report))


@RULE.on(ItemMissing)
def check_tuple(fact: ItemMissing, report: Report) -> None:
    owner, item = fact.owner, quoted(fact.site)
    tensors = [each for each in owner.items or () if isinstance(each, Tensor)]
    if isinstance(owner.measures, Tensor):
        message = NO_SIZE.format(item=item, shape=shape_text(owner.measures))
        notes = history(owner.measures)
    # How many tensors there are often goes with the very test that could not be decided.
    elif tensors and type(owner) is TupleValue and not report.is_on_undecided_branch:
        message = NO_TENSOR.format(item=item, count=len(owner.items or ()))
        notes = [(owner.origin or tensors[0].origin, VALUE_COMES_FROM)]
    else:
        return
    report.fault(ALWAYS_RAISES, fact.site, message, notes, at_most=ceiling(report))


report_refusals(RULE, Fault.RANGE)
