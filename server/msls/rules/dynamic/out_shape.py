"""An operator's output shape has None in it, or a fixed size where the size varies.

None is no size in `out_shape` or `infer_shape`. A literal batch size raises nothing: for another
batch the output silently has the wrong number of rows. Return the size that came in.

Bad:

    def row_totals(x):
        return x.sum(axis=1, keepdims=True)

    op = ops.Custom(row_totals, lambda s: (None, 1), ms.float32, "pyfunc")
    print(op(ops.ones((4, 3))))

Good:

    def row_totals(x):
        return x.sum(axis=1, keepdims=True)

    op = ops.Custom(row_totals, lambda s: (s[0], 1), ms.float32, "pyfunc")
    print(op(ops.ones((4, 3))))

Fix: Takes the size from the same axis of the first input. It is unsafe, as another may be meant.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, combine, replace, surround
from msls.interpreter.facts.custom_operators import Inferred
from msls.interpreter.state.custom_operators import CUSTOM
from msls.knowledge.behaviours import ALWAYS_RAISES, ALWAYS_WRONG
from msls.rules.dynamic._shared import comparisons_in, is_written_none
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import CALLED_HERE
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.dimensions import Dim, batch_symbol, example_of
from msls.values.objects import content_of, items_of
from msls.values.plain import Const, as_int, is_none
from msls.values.tensors import Tensor

RULE = Rule(
    "MS401",
    "out-shape-size",
    __doc__,
    """算子的输出形状中有 None，或在尺寸可变的位置写了固定值。

None 在 `out_shape` 和 `infer_shape` 中不是合法的尺寸。写死的 batch 大小不会报错：换一个 batch 时，
输出的行数会悄然出错。应返回传入的尺寸。

Fix: 改用第一个输入的同一轴的尺寸。原意可能是别的尺寸，因此是不安全的修复。
""",
)

NO_SIZE = Text(
    "{given} is no size in an output shape; return the size that came in",
    "{given} 不是合法的输出尺寸；应返回传入的尺寸",
)
FIXED = Text(
    "the output shape fixes axis {axis} at {size}, but its size follows the input",
    "输出形状把第 {axis} 轴固定为 {size}，但该轴的尺寸随输入变化",
)
FOLLOW = Text("take the size from the input", "改用输入的尺寸")


def _shapes(value: Value) -> list[tuple[Value, ...]]:
    """The shape of each output."""
    items = items_of(value) or ()
    nested = items and all(content_of(item) is not None for item in items)
    return [items_of(item) or () for item in items] if nested else [items]


@RULE.on(Inferred)
def check(fact: Inferred, report: Report) -> None:
    if fact.role != "shape":
        return
    operator = CUSTOM.of(fact.owner)
    is_pyfunc = operator is not None and operator.func_type == "pyfunc"
    # Under a test for None, which is never true, a wrong shape is never returned.
    tests = (
        comparisons_in(fact.function.function) if len(fact.returns) > 1 and fact.function else ()
    )
    is_guarded = any(is_written_none(operand) for test in tests for operand in test.operands)
    for returned in fact.returns:
        shapes = _shapes(returned.value)
        for axis, size in (pair for shape in shapes for pair in enumerate(shape)):
            site = size.origin
            if not isinstance(size, Const) or site is None:
                continue
            if is_none(size) or (is_pyfunc and as_int(size) == -1):
                severity = Severity.WARNING if is_guarded else Severity.ERROR
                message = NO_SIZE.format(given=size.value)
                report.fault(
                    ALWAYS_RAISES,
                    site,
                    message,
                    fixes=[_follow(fact, site, axis)],
                    at_most=severity,
                )
            elif len(shapes) == 1 and fact.call and _varies(fact, shapes[0], axis, report):
                written = (
                    site if returned.site is None or returned.site.contains(site) else returned.site
                )
                message = FIXED.format(axis=axis, size=size.value)
                fix = (
                    _follow(fact, site, axis)
                    if written is site
                    else _follow_named(fact, returned.site, axis)
                )
                report.fault(ALWAYS_WRONG, written, message, [(fact.call.site, CALLED_HERE)], [fix])


def _varies(fact: Inferred, declared: tuple[Value, ...], axis: int, report: Report) -> bool:
    assert fact.call is not None
    size, first = as_int(declared[axis]), fact.call.get(0)
    if size is None or not isinstance(first, Tensor) or not first.shape:
        return False
    computed = fact.computed.shape if isinstance(fact.computed, Tensor) else None
    if computed is not None and len(computed) == len(declared) and computed[axis] is not None:
        real: Dim = computed[axis]
        return batch_symbol(real) is not None or example_of(real) not in (None, size)
    # What the kernel does is not known: a size that was once the batch size is taken for it.
    if axis != 0 or size == 1:
        return False
    batches = report.memory.setdefault(fact.owner, set())
    batches.add(example_of(first.shape[0]))
    is_dynamic = batch_symbol(first.shape[0]) is not None
    same_rank = len(declared) == len(first.shape)
    return (is_dynamic and same_rank) or (
        size in batches and (is_dynamic or len(batches - {None}) > 1)
    )


def _follow_named(fact: Inferred, shape: Site | None, axis: int) -> Fix | None:
    """For a size that is written as a name, such as `(BATCH, 1)`."""
    if shape is None or not isinstance(shape.node, tree.Display):
        return None
    return (
        _follow(fact, shape.at(shape.node.items[axis]), axis)
        if axis < len(shape.node.items)
        else None
    )


def _follow(fact: Inferred, size: Site, axis: int) -> Fix | None:
    infer, operator = fact.function, CUSTOM.of(fact.owner)
    if infer is not None:
        is_inside = infer.names and infer.function.site.contains(size)
        return Fix(FOLLOW, replace(size, f"{infer.names[0]}[{axis}]")) if is_inside else None
    constant = operator.call.site_of(*operator.place("out_shape")) if operator else None
    if constant is None or not constant.contains(size):
        return None
    return Fix(
        FOLLOW,
        combine(surround(constant, "lambda shape, *_: ", ""), replace(size, f"shape[{axis}]")),
    )
