"""The size of an axis is compared with None, which it never is.

A dynamic axis is declared with None, but reaches an infer function as -1, and a dynamic rank as
`[-2]`. In `construct` it is the real size. Only an argument of a `constexpr` function turns into
None.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)

    class PairMix(ops.PrimitiveWithInfer):
        @ops.prim_attr_register
        def __init__(self):
            pass

        def infer_shape(self, shape):
            assert shape[0] is None or shape[0] % 2 == 0
            return shape

        def infer_dtype(self, dtype):
            return dtype

    class Rank(nn.Cell):
        def __init__(self):
            super().__init__()
            self.mix = PairMix()

        def construct(self, x):
            return x * self.mix(x).ndim

    net = Rank()
    net.set_inputs(Tensor(shape=[None, 3], dtype=ms.float32))
    print(net(ops.ones((4, 3))))

Good:

    ms.set_context(mode=ms.GRAPH_MODE)

    class PairMix(ops.PrimitiveWithInfer):
        @ops.prim_attr_register
        def __init__(self):
            pass

        def infer_shape(self, shape):
            assert shape[0] < 0 or shape[0] % 2 == 0
            return shape

        def infer_dtype(self, dtype):
            return dtype

    class Rank(nn.Cell):
        def __init__(self):
            super().__init__()
            self.mix = PairMix()

        def construct(self, x):
            return x * self.mix(x).ndim

    net = Rank()
    net.set_inputs(Tensor(shape=[None, 3], dtype=ms.float32))
    print(net(ops.ones((4, 3))))

Fix: In an infer function, tests `< 0`. It is unsafe, as a branch that never ran then does.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.inputs import SizeComparedWithNone
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.rules.common.variables import held_by
from msls.rules.dynamic._shared import comparisons_in
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.objects import External, Instance, ListValue, Scope, items_of
from msls.values.plain import as_int

RULE = Rule(
    "MS402",
    "size-is-none",
    __doc__,
    """把轴的尺寸与 None 比较，但它永远不会是 None。

动态轴用 None 声明，但传给推导函数时是 -1，动态维数是 `[-2]`。在 `construct` 中它是实际的尺寸。
只有 `constexpr` 函数的参数才会变成 None。

Fix: 在推导函数中改为判断 `< 0`。从未执行过的分支会因此执行，所以是不安全的修复。
""",
)

IN_INFER = Text(
    "a size is never None here: a dynamic axis arrives as -1",
    "这里的尺寸永远不会是 None：动态轴传入的是 -1",
)
ELSEWHERE = Text(
    "the size of an axis is never None, not even of a dynamic one",
    "轴的尺寸永远不会是 None，动态轴也不例外",
)
WHOLE_SHAPE = Text(
    "a shape is never None here: a dynamic rank arrives as `[-2]`",
    "这里的形状永远不会是 None：动态维数传入的是 `[-2]`",
)
TEST_SIGN = Text("test for a negative size", "改为判断尺寸是否为负")

# What a dynamic axis and a dynamic rank arrive as.
_DYNAMIC = (-1, -2)


@RULE.on(SizeComparedWithNone)
def check(fact: SizeComparedWithNone, report: Report) -> None:
    function, scope = report.query.frame.function, report.query.frame.scope
    if function and any(_tests_sign(test, scope) for test in comparisons_in(function)):
        return
    if isinstance(fact.size, ListValue):
        # A shape is tested for None for other reasons too, such as an optional input.
        if function is not None and len(function.positional) == 1 + bool(function.owner):
            report.fault(ALWAYS_WRONG, fact.site, WHOLE_SHAPE)
    elif report.context.inferring:
        report.fault(ALWAYS_WRONG, fact.site, IN_INFER, fixes=[_test_sign(fact.site)])
    # A variable that holds a size in this call may well be None in another.
    elif any(_asks_for_shape(part, scope) for part in tree.children(fact.site.node)):
        report.fault(ALWAYS_WRONG, fact.site, ELSEWHERE)


def _numbers(node: tree.Node, scope: Scope) -> list[object]:
    """A constant, or those of a tuple, a list or a set."""
    if isinstance(node, tree.Display):
        return [number for item in node.items for number in _numbers(item, scope)]
    if isinstance(node, tree.Unary) and node.operator == "-":
        return [-number for number in _numbers(node.operand, scope) if isinstance(number, int)]
    if isinstance(node, tree.Constant):
        return [node.value]
    value = held_by(node, scope)
    return [as_int(item) for item in items_of(value) or (value,)]


def _tests_sign(test: tree.Compare, scope: Scope) -> bool:
    numbers = [number for operand in test.operands for number in _numbers(operand, scope)]
    is_ordering = any(operator in ("<", "<=", ">", ">=") for operator in test.operators)
    return any(number in _DYNAMIC or (is_ordering and number == 0) for number in numbers)


def _asks_for_shape(node: tree.Node, scope: Scope) -> bool:
    """Whether a size comes straight from a tensor: by its `shape`, or by a call of MindSpore."""
    if isinstance(node, tree.Subscript):
        return _asks_for_shape(node.value, scope)
    if isinstance(node, tree.Attribute):
        return node.name == "shape" and not isinstance(held_by(node.value, scope), Instance)
    return isinstance(node, tree.Call) and _is_of_mindspore(node.function, scope)


def _is_of_mindspore(callee: tree.Node, scope: Scope) -> bool:
    value = held_by(callee, scope)
    value = value.mro[0] if isinstance(value, Instance) else value
    if isinstance(value, External):
        return value.name.partition(".")[0] == "mindspore"
    if isinstance(callee, tree.Call):
        return _is_of_mindspore(callee.function, scope)
    return isinstance(callee, tree.Attribute) and _is_of_mindspore(callee.value, scope)


def _test_sign(site: Site) -> Fix | None:
    node = site.node
    if not isinstance(node, tree.Compare) or len(node.operands) != 2:
        return None
    (operator,), (left, right) = node.operators, node.operands
    if operator in ("in", "not in"):
        return Fix(TEST_SIGN, replace(site.at(left), "-1"))
    size = site.at(left if isinstance(right, tree.Constant) else right).text
    return Fix(TEST_SIGN, replace(site, f"{size} {'<' if operator in ('is', '==') else '>='} 0"))
