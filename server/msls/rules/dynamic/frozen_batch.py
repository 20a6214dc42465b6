"""A fixed size stands where the batch size varies.

A reshape to a literal batch size, or a tensor made with one, fails for any other batch. Beside -1,
or as a gradient in `bprop`, it raises nothing and silently mixes samples up. Use -1, `x.shape[0]`
or `zeros_like`. In a graph, MindSpore 2.0 refuses a dynamic size in `ops.zeros`.

This is an error where a call with another size is seen, and else a warning.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Flatten(nn.Cell):
        def construct(self, images):
            return ops.reshape(images, (4, 6))

    net = Flatten()
    net.set_inputs(Tensor(shape=[None, 2, 3], dtype=ms.float32))
    print(net(ops.ones((3, 2, 3))))

Good:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Flatten(nn.Cell):
        def construct(self, images):
            return ops.reshape(images, (-1, 6))

    net = Flatten()
    net.set_inputs(Tensor(shape=[None, 2, 3], dtype=ms.float32))
    print(net(ops.ones((3, 2, 3))))

Fix: Frees the axis. Writing -1 in a reshape that has none is safe; the other forms are unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.gradients import BackwardEvaluated
from msls.knowledge import behaviours
from msls.operators.facts import FixedMeetsDynamic, Reshaped
from msls.rules.common.dynamic_sizes import declared_at
from msls.rules.common.gradients import input_gradients
from msls.rules.dynamic._shared import batches_seen
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.dimensions import Dim, Polynomial, batch_symbol, describe, example_of, product
from msls.values.plain import as_dim
from msls.values.tensors import Tensor

RULE = Rule(
    "MS404",
    "frozen-batch",
    __doc__,
    """在 batch 大小可变的位置写了固定的尺寸。

reshape 成写死的 batch 大小，或用写死的 batch 大小创建张量，换一个 batch 就会失败。与 -1 同用，
或作为 `bprop` 的梯度时不会报错，而是悄悄地把样本混在一起。应使用 -1、`x.shape[0]` 或 `zeros_like`。
在图中，MindSpore 2.0 的 `ops.zeros` 不接受动态尺寸。

能看到使用其他尺寸的调用时报告为错误，否则为警告。

Fix: 让该轴的尺寸可变。在没有 -1 的 reshape 中改用 -1 是安全的；其他形式是不安全的修复。
""",
)

RESHAPE = Text(
    "reshaping {shape} to {target} freezes the batch size",
    "把 {shape} reshape 成 {target} 会写死 batch 大小",
)
REGROUP = Text(
    "reshaping {shape} to {target} always gives {size} rows, and silently regroups any other batch",
    "把 {shape} reshape 成 {target} 总是得到 {size} 行，其他大小的 batch 会被悄悄地重新分组",
)
MEETS = Text(
    "a tensor whose axis {axis} is fixed at {size} meets the dynamic size {dynamic}",
    "第 {axis} 轴固定为 {size} 的张量遇到了动态尺寸 {dynamic}",
)
GRADIENT = Text(
    "the gradient of `{input}` always has {size} rows, but the batch size is dynamic",
    "`{input}` 的梯度总是 {size} 行，但 batch 大小是动态的",
)
FAILS_AT = Text(
    "{message}, which is {example} in one call", "{message}，而某次调用中它是 {example}"
)
SIZED = Text("the size is fixed here", "尺寸在此处被固定")
USE = Text("use `{text}` for the batch axis", "batch 轴改用 `{text}`")


def _item(shape: Site | None, axis: int) -> Site | None:
    node = shape and shape.node
    if shape is None or not isinstance(node, tree.Display) or axis >= len(node.items):
        return None
    return (
        None if any(isinstance(i, tree.Starred) for i in node.items) else shape.at(node.items[axis])
    )


def _size_from_input(report: Report, size: Dim, site: Site | None) -> Fix | None:
    """Write the size as `x.shape[0]`, for a parameter `x` of the function that `site` is in."""
    frame = report.query.frame
    if site is None or frame.function is None or not frame.function.site.contains(site):
        return None
    for parameter in frame.function.positional:
        value = frame.scope.slots.get(parameter.name)
        if isinstance(value, Tensor) and value.shape and value.shape[0] == size:
            text = f"{parameter.name}.shape[0]"
            return Fix(USE.format(text=text), replace(site, text))
    return None


def _report(
    report: Report,
    site: Site,
    message: Text,
    size: Dim,
    fails: bool,
    notes: list[Note],
    fix: Fix | None,
) -> None:
    if fails:
        message = FAILS_AT.format(message=message, example=example_of(size))
    if isinstance(size, Polynomial):
        notes = [*notes, declared_at(size)]
    report.fault(
        behaviours.ALWAYS_RAISES if fails else behaviours.ALWAYS_WRONG, site, message, notes, [fix]
    )


@RULE.on(Reshaped)
def check_reshape(fact: Reshaped, report: Report) -> None:
    shape, target = fact.tensor.shape, tuple(map(as_dim, fact.sizes))
    sizes = [size for size in target if isinstance(size, int)]
    if not shape or not sizes or len(sizes) < len(target) or sizes[0] == -1:
        return
    batch, sample = shape[0], product(shape[1:])
    written = _item(fact.written, 0) if fact.written else fact.call.sites.get(1)
    notes: list[Note] = [(fact.sizes[0].origin, VALUE_COMES_FROM)]
    texts = {"shape": describe(shape), "target": describe(target), "size": sizes[0]}
    total = example_of(product(shape))
    fixed = product(size for size in sizes if size != -1)
    if not isinstance(fixed, int) or fixed <= 0:
        return
    if -1 not in sizes:
        keeps_samples = sample == product(sizes[1:])
        fails = total not in (None, fixed)
        if batch_symbol(batch) is not None:
            fix = Fix(
                USE.format(text=-1), replace(written, "-1") if keeps_samples else None, safe=True
            )
            _report(report, fact.call.site, RESHAPE.format(**texts), batch, fails, notes, fix)
        return
    # `(2, -1, *sample)` splits the batch on purpose, and `(1, -1)` flattens it.
    rest = product(size for size in sizes[1:] if size != -1)
    seen = batches_seen(fact.call.site, shape, report)
    is_written = fact.sizes[0].origin is not None
    varies = batch_symbol(batch) is not None or (
        is_written and sizes[0] in seen and len(seen) > 1 and batch != sizes[0]
    )
    if varies and sizes[0] > 1 and not (len(sizes) > 2 and rest == sample):
        fails = total is not None and total % fixed != 0
        message = (RESHAPE if fails else REGROUP).format(**texts)
        _report(
            report,
            fact.call.site,
            message,
            batch,
            fails,
            notes,
            _size_from_input(report, batch, written),
        )


@RULE.on(FixedMeetsDynamic)
def check_meeting(fact: FixedMeetsDynamic, report: Report) -> None:
    example = example_of(fact.dynamic)
    fails = example not in (None, 1, fact.size)
    # Users often declare more axes dynamic than ever vary.
    if not fails and batch_symbol(fact.dynamic) is None:
        return
    written = _item(fact.tensor.sized_by, fact.axis)
    refused = report.holds(behaviours.DYNAMIC_SIZE_IN_CONSTRUCTOR)
    fix = None if refused else _size_from_input(report, fact.dynamic, written)
    message = MEETS.format(axis=fact.axis, size=fact.size, dynamic=fact.dynamic)
    notes: list[Note] = [(written or fact.tensor.sized_by or fact.tensor.origin, SIZED)]
    _report(report, fact.site, message, fact.dynamic, fails, notes, fix)


@RULE.on(BackwardEvaluated)
def check_gradients(fact: BackwardEvaluated, report: Report) -> None:
    for returned in fact.returns:
        for name, value, gradient in zip(
            fact.backward.names, fact.inputs or (), input_gradients(fact, returned) or ()
        ):
            if not (
                isinstance(value, Tensor)
                and isinstance(gradient, Tensor)
                and value.shape
                and gradient.shape
            ):
                continue
            batch, size = value.shape[0], gradient.shape[0]
            if (
                batch_symbol(batch)
                and isinstance(size, int)
                and len(value.shape) == len(gradient.shape)
            ):
                written = _item(gradient.sized_by, 0)
                site = written or returned.site or fact.backward.function.header
                inside = written and fact.backward.function.site.contains(written)
                usable = inside and not report.holds(behaviours.DYNAMIC_SIZE_IN_CONSTRUCTOR)
                text = f"{name}.shape[0]"
                fix = Fix(USE.format(text=text), replace(written, text) if usable else None)
                _report(report, site, GRADIENT.format(input=name, size=size), batch, False, [], fix)
