"""None, a tuple, a NumPy array, a method or a layer is used as a Tensor.

`nn.LSTM`, `ops.sort`, `ops.topk` and `ops.split` give tuples. A `construct` without a `return`
gives None, and so does the `bias` of a layer that has none, as `nn.Conv2d` by default. The rule
reports a Tensor's attribute on such a value, arithmetic with it, and indexing it by axes.
`x + (a, b)` does not raise: it stacks the tuple, and the result has one more axis.

Bad:

    out = nn.LSTM(3, 4, batch_first=True)(ops.ones((2, 5, 3)))
    print(out[:, -1])

Good:

    out, _ = nn.LSTM(3, 4, batch_first=True)(ops.ones((2, 5, 3)))
    print(out[:, -1])

Fix: Takes the first of a pair, calls a method that is indexed, as in `x.reshape[-1]`, or leaves out
the `asnumpy()` of a NumPy array. All are unsafe.
"""

from __future__ import annotations

from msls.fixes.expressions import token_between, with_suffix
from msls.fixes.fix import Fix, combine, replace
from msls.fixes.statements import enclosing
from msls.interpreter.facts.misuse import AttributeOfNonTensor, OddOperand, OddSubscript
from msls.interpreter.state.cells import is_plain_cell
from msls.knowledge.api.symbols import CELL, PARAMETER, PRIMITIVE, TENSOR
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.effects import Behaviour
from msls.knowledge.slips import WITH_A_TUPLE
from msls.rules.api._availability import is_guarded
from msls.rules.api._none import is_surely_none
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, kind_of, quoted
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Unknown, Value
from msls.values.objects import CONTENT, Bound, External, Instance, ListValue, content_of
from msls.values.plain import TupleValue, is_none, scalar_kind
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS710",
    "not-a-tensor",
    __doc__,
    """把 None、元组、NumPy 数组、方法或层当成了 Tensor。

`nn.LSTM`、`ops.sort`、`ops.topk` 和 `ops.split` 返回元组，没有 `return` 的 `construct` 返回 None，
没有偏置的层（`nn.Conv2d` 默认如此）的 `bias` 也是 None。
此规则报告对这类值读取 Tensor 的属性、做算术运算或按轴索引。`x + (a, b)` 不会报错：
它把元组堆叠起来，结果会多出一个轴。

Fix: 取二元组的第一项，把对方法的下标访问（如 `x.reshape[-1]`）改为调用，或去掉 NumPy 数组上的
`asnumpy()`。都是不安全的修复。
""",
)

ATTRIBUTE = Text(
    "`{text}` is {kind}, not a Tensor, and has no `{name}`",
    "`{text}` 是{kind}而不是 Tensor，没有 `{name}`",
)
OPERAND = Text(
    "`{text}` is {kind}, not a Tensor, and `{symbol}` does not take it",
    "`{text}` 是{kind}而不是 Tensor，不能用于 `{symbol}`",
)
STACKED = Text(
    "`{text}` is a tuple of tensors, not a Tensor: `{symbol}` does not take just one of them",
    "`{text}` 是由张量组成的元组而不是 Tensor：`{symbol}` 不会只取其中一个",
)
INDEXED = Text(
    "`{text}` is {kind}, not a Tensor, and cannot be indexed like one",
    "`{text}` 是{kind}而不是 Tensor，不能这样索引",
)
UNCALLED = Text("a function that is not called", "未被调用的函数")
LAYER = Text("a `{name}` that is not called", "未被调用的 `{name}`")
FIRST = Text("take the first of the pair", "取二元组的第一项")
LEAVE_OUT = Text("leave the call out", "去掉该调用")
CALL_IT = Text("call it", "改为调用")

_ARITHMETIC = ("+", "-", "*", "/", "//", "**", "@")
_OPERATOR_METHODS = [
    f"__{side}{name}__"
    for name in ("add", "sub", "mul", "truediv", "floordiv", "pow", "matmul", "neg", "pos")
    for side in ("", "r", "i")
]


def _is_function(value: Value, report: Report) -> bool:
    """A function of MindSpore, or a method of Tensor."""
    named = value.function if isinstance(value, Bound) else value
    if not isinstance(named, External):
        return False
    symbols = (table.symbol(named.name) for table in report.query.api.neighbours)
    return all(
        each and (each.kind == "method" or (each.kind == "function" and each.overloads))
        for each in symbols
    )


def _is_layer(value: Instance, report: Report) -> bool:
    """A Cell or a Primitive that defines no operator."""
    is_built_in = isinstance(value.mro[0], External) and (value.is_a(CELL) or value.is_a(PRIMITIVE))
    if CONTENT in value.slots or not (is_built_in or is_plain_cell(value.mro)):
        return False
    return not any(report.query.class_attribute(value.mro, name) for name in _OPERATOR_METHODS)


def _report(
    behaviour: Behaviour,
    wording: Text,
    value: Value,
    written: Site,
    site: Site,
    report: Report,
    fix: Fix | None = None,
    **details: str,
) -> None:
    """`written` is the expression that gave `value`."""
    if isinstance(value, (Bound, External)):
        if not _is_function(value, report):
            return
        kind = UNCALLED
    elif isinstance(value, Instance):
        if not _is_layer(value, report) or report.is_on_undecided_branch:
            return
        # `ops.Sigmoid(x)` has a finding of its own.
        if value.origin and report.is_explained([value.origin], site):
            return
        kind = LAYER.format(name=value.class_name)
    else:
        # What a variable holds may depend on the very test that leads here.
        if report.is_on_undecided_branch or report.context.release_guarded:
            return
        if is_none(value) and not is_surely_none(value, written, report):
            return
        kind, fix = kind_of(value), _first_of_pair(value, written)
        if details.get("name") == "asnumpy" and isinstance(value, Tensor):
            fix = _left_out(written)
    message = wording.format(text=quoted(written), kind=kind, **details)
    report.fault(behaviour, site, message, [(value.origin, VALUE_COMES_FROM)], [fix])


def _first_of_pair(value: Value, written: Site) -> Fix | None:
    """An output comes before its state, and values before their indices."""
    items = value.items or () if isinstance(value, TupleValue) else ()
    is_pair = len(items) == 2 and isinstance(items[0], Tensor)
    is_plain = not isinstance(written.node, tree.Display) and not _is_assigned(written)
    return Fix(FIRST, with_suffix(written, "[0]")) if is_pair and is_plain else None


def _left_out(array: Site) -> Fix | None:
    """The call of a method that would make a NumPy array of what is one already."""
    *_, call, method, _ = [None, None, *enclosing(array)]
    if not isinstance(call, tree.Call) or call.function is not method or method is None:
        return None
    dot = token_between(array, ".", array.node.end, method.end)
    return Fix(LEAVE_OUT, replace(array.at(tree.Node(dot.node.start, call.end)), ""))


def _is_assigned(written: Site) -> bool:
    holders = enclosing(written)[-2:]
    return any(isinstance(n, tree.AugmentedAssign) and n.target is written.node for n in holders)


def _holds_tensors(value: Value) -> bool:
    content = content_of(value)
    items = (content.items or (content.element,)) if content else ()
    return any(isinstance(item, Tensor) and item.role is not Role.NUMPY for item in items)


@RULE.on(AttributeOfNonTensor)
def check_attribute(fact: AttributeOfNonTensor, report: Report) -> None:
    site, node, owner, name = fact.site, fact.site.node, fact.owner, fact.name
    # An item of an array may be any object, and a Parameter's `key` or `sliced` its own.
    kind = TENSOR if isinstance(owner, Tensor) else PARAMETER
    members = report.query.api.witnesses[0].attributes_of(kind) or ()
    if name not in members or not isinstance(node, tree.Attribute) or report.context.inferring:
        return
    # A list of anything else is plain Python.
    if isinstance(owner, ListValue) and not _holds_tensors(owner):
        return
    # A ParameterTuple is a tuple with this one method more.
    if isinstance(owner, TupleValue) and name == "clone":
        return
    if not is_guarded(site, name, report.query):
        _report(ALWAYS_RAISES, ATTRIBUTE, owner, site.at(node.value), site, report, name=name)


def _operand(fact: OddOperand) -> tree.Expr | None:
    node = fact.site.node
    if isinstance(node, tree.Binary):
        return node.left if fact.is_left else node.right
    if isinstance(node, tree.AugmentedAssign):
        return node.target if fact.is_left else node.value
    return node.operand if isinstance(node, tree.Unary) else None


def _with_tuple(symbol: str, other: Value | None, written: tree.Expr) -> Behaviour | None:
    if isinstance(other, Tensor) and other.role is not Role.NUMPY:
        if symbol == "@":
            return ALWAYS_RAISES
        # A tuple that is written out is meant, and a Tensor without axes may repeat one.
        if isinstance(written, tree.Display) or not other.shape:
            return None
        return WITH_A_TUPLE.get(symbol)
    if isinstance(other, TupleValue):
        return None if symbol == "+" else ALWAYS_RAISES
    kind = scalar_kind(other)
    is_refused = other is None or kind == "float" or (kind == "int" and symbol != "*")
    return ALWAYS_RAISES if is_refused else None


@RULE.on(OddOperand)
def check_operand(fact: OddOperand, report: Report) -> None:
    value, other, written = fact.value, fact.other, _operand(fact)
    if written is None or fact.symbol not in _ARITHMETIC:
        return
    behaviour: Behaviour | None = ALWAYS_RAISES
    if isinstance(value, TupleValue):
        behaviour = _with_tuple(fact.symbol, other, written) if _holds_tensors(value) else None
    elif not isinstance(value, Bound) and not (
        isinstance(other, Tensor) or _is_of_tensors(other, report)
    ):
        return
    if behaviour is not None:
        wording = OPERAND if behaviour is ALWAYS_RAISES else STACKED
        _report(
            behaviour, wording, value, fact.site.at(written), fact.site, report, symbol=fact.symbol
        )


def _is_of_tensors(other: Value | None, report: Report) -> bool:
    """In a `construct`, what is not known is taken for a Tensor."""
    function = report.query.frame.function
    is_open = other is None or isinstance(other, Unknown)
    return is_open and function is not None and function.name == "construct"


@RULE.on(OddSubscript)
def check_subscript(fact: OddSubscript, report: Report) -> None:
    site, node, owner = fact.site, fact.site.node, fact.owner
    if not isinstance(node, tree.Subscript):
        return
    by_axes = isinstance(node.index, tree.Display)
    if is_none(owner) and not by_axes:
        return
    if isinstance(owner, ListValue) and not _holds_tensors(owner):
        return
    fix = None
    has_slice = any(isinstance(part, tree.Slice) for part in tree.walk(node.index))
    if isinstance(owner, (Bound, External)) and not has_slice:
        opening = token_between(site, "[", node.value.end, node.index.start)
        closing = site.at(tree.Node(node.end - 1, node.end))
        fix = Fix(CALL_IT, combine(replace(opening, "("), replace(closing, ")")))
    _report(ALWAYS_RAISES, INDEXED, owner, site.at(node.value), site, report, fix)
