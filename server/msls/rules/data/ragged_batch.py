"""Rows of different shapes are batched.

`batch` stacks rows and pads nothing. Decoded pictures keep their own sizes, and `Resize` with one
number fixes only the shorter side. Sentences differ in length. Resize or crop to a height and a
width, pad with `PadEnd`, or use `padded_batch`. Pictures that are not resized at all give only
information, as their files may be of one size.

Bad:

    rows = [(np.ones(3),), (np.ones(5),)]
    data = ms.dataset.GeneratorDataset(rows, ["tokens"]).batch(2)
    print(next(iter(data)))

Good:

    rows = [(np.ones(3),), (np.ones(5),)]
    data = ms.dataset.GeneratorDataset(rows, ["tokens"]).padded_batch(2, pad_info={})
    print(next(iter(data)))

Fix: Gives `Resize` both sides or, for sequences, uses `padded_batch`. Both are unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, combine, insert, replace
from msls.interpreter.facts.data_sets import RaggedRowsBatched
from msls.interpreter.state.data_sets import Layout, Raggedness
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.data._shared import method_name
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import last_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.dimensions import describe

RULE = Rule(
    "MS456",
    "ragged-batch",
    __doc__,
    """对形状不同的数据行做了 batch。

`batch` 只堆叠各行，不做填充。解码后的图像保持各自的尺寸，只给一个数的 `Resize` 只固定短边；
句子的长度也各不相同。应缩放或裁剪到确定的高和宽、用 `PadEnd` 填充，或改用 `padded_batch`。
完全未缩放的图像只给出提示信息，因为这些文件的尺寸可能本来就相同。

Fix: 为 `Resize` 指定两条边，对序列则改用 `padded_batch`。两者都是不安全的修复。
""",
)

DIFFER = Text(
    "the rows of `{name}` differ in shape, {shape}, so they cannot be batched",
    "`{name}` 列各行的形状 {shape} 不同，无法 batch",
)
UNLESS = Text(
    "the rows of `{name}` have sizes of their own, {shape}: `batch` raises unless all are alike",
    "`{name}` 列各行有各自的尺寸 {shape}：除非全部相同，否则 `batch` 会报错",
)
SIZED = Text("the rows get their sizes here", "各行在此处得到其尺寸")
SHORTER = Text("this fixes only the shorter side", "此处只固定了短边")
BOTH_SIDES = Text("resize both sides", "同时缩放两条边")
PAD = Text("pad each batch to its longest row", "把每个 batch 填充到其最长的一行")


def _fix(fact: RaggedRowsBatched) -> Fix | None:
    column, call = fact.column, fact.call
    resize = column.origin.node if column.origin else None
    if column.shorter_side and column.origin and isinstance(resize, tree.Call) and resize.arguments:
        size = column.origin.at(resize.arguments[0].value)
        is_resize = (tree.dotted_name(resize.function) or "").endswith("Resize")
        is_size = is_resize and resize.arguments[0].keyword in (None, "size")
        return Fix(BOTH_SIDES, replace(size, f"({size.text}, {size.text})")) if is_size else None
    node = call.site.node
    is_plain = call.keywords.keys() <= {"batch_size", "drop_remainder", "num_parallel_workers"}
    is_sequence = column.layout is None and column.shape and column.dtype != "str"
    if not (is_plain and is_sequence and isinstance(node, tree.Call) and node.arguments):
        return None
    renamed = replace(last_name(call.site.at(node.function)), "padded_batch")
    padded = insert(call.site.source, node.arguments[-1].end, ", pad_info={}")
    return Fix(PAD, combine(renamed, padded)) if isinstance(node.function, tree.Attribute) else None


@RULE.on(RaggedRowsBatched)
def check(fact: RaggedRowsBatched, report: Report) -> None:
    column = fact.column
    wording = DIFFER if column.raggedness is Raggedness.SEEN else UNLESS
    message = wording.format(name=column.name, shape=describe(column.shape))
    note = (column.origin, SHORTER if column.shorter_side else SIZED)
    # Even rows that differ may never meet in one batch, and many folders hold one size only.
    is_as_stored = column.layout in (Layout.HWC, Layout.CHW) and not column.shorter_side
    may_be_meant = is_as_stored and column.raggedness is Raggedness.FILES
    at_most = Severity.INFORMATION if may_be_meant else Severity.WARNING
    site = method_name(fact.call.site)
    report.fault(ALWAYS_RAISES, site, message, [note], [_fix(fact)], at_most)
