"""A Parameter attribute is assigned something that it cannot hold.

Assigning a Tensor to a Cell's Parameter attribute updates the Parameter in place. Outside a graph
a number, a list or a NumPy array raises. In a graph None raises, and so does a value of another
shape, or a float for an integer Parameter. `parameter.data = ...` works only from MindSpore 2.8;
`set_data` works everywhere.

Bad:

    layer = nn.Dense(2, 2)
    layer.weight = np.eye(2, dtype=np.float32)

Good:

    layer = nn.Dense(2, 2)
    layer.weight = Tensor(np.eye(2, dtype=np.float32))

Fix: Wraps the value in a Tensor, or calls `set_data`. It is safe for a literal and for `set_data`.
"""

from __future__ import annotations

from msls.fixes.expressions import is_literal
from msls.fixes.fix import Fix, combine, replace, surround
from msls.fixes.statements import statement_at, transform_statement
from msls.interpreter.facts.python import AttributeAssigned
from msls.knowledge import behaviours
from msls.knowledge.api import CELL
from msls.knowledge.dtypes import FLOATS, INTEGERS
from msls.knowledge.effects import Mode
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import kind_of, quoted
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.dimensions import describe, example_of
from msls.values.objects import Instance, ListValue, items_of
from msls.values.plain import is_none, scalar_kind
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS302",
    "parameter-assign",
    __doc__,
    """给 Parameter 属性赋了它无法容纳的值。

把 Tensor 赋给 Cell 的 Parameter 属性会原地更新该 Parameter。在图外赋数字、列表或 NumPy 数组会报错。
在图中赋 None 会报错，赋形状不同的值、给整数 Parameter 赋浮点数也会报错。
`parameter.data = ...` 从 MindSpore 2.8 起才可用；`set_data` 在各版本都可用。

Fix: 用 Tensor 包装该值，或改用 `set_data`。对字面量以及改用 `set_data` 是安全的。
""",
)

KIND = Text(
    "`{target}` is a Parameter, and takes a Tensor, not {kind}",
    "`{target}` 是 Parameter，只能赋 Tensor，不能赋{kind}",
)
OTHER = Text(
    "the Parameter `{target}` is {need}, and cannot take a value that is {have}",
    "Parameter `{target}` 是 {need}，不能赋 {have} 的值",
)
DATA = Text(
    "`data` of a Parameter cannot be assigned; use `set_data`",
    "不能给 Parameter 的 `data` 赋值；应使用 `set_data`",
)
MADE = Text("the Parameter is made here", "该 Parameter 在此处创建")
WRAP = Text("wrap it in a Tensor", "用 Tensor 包装")
ZEROS = Text("reset it to zeros", "重置为零")
SET_DATA = Text("call `set_data`", "调用 `set_data`")


def _assigned_expression(target: Site) -> Site | None:
    statement = statement_at(target)
    node = statement and statement.node
    is_plain = isinstance(node, tree.Assign) and node.targets == (target.node,)
    return (
        target.at(node.value) if is_plain and isinstance(node, tree.Assign) and node.value else None
    )


@RULE.on(AttributeAssigned)
def check(fact: AttributeAssigned, report: Report) -> None:
    old, value, site = fact.old, fact.value, fact.target
    if (
        isinstance(fact.owner, Tensor)
        and fact.name == "data"
        and report.context.mode is Mode.PYNATIVE
    ):
        report.fault(behaviours.ASSIGNMENT_TO_PARAMETER_DATA, site, DATA, fixes=[_set_data(site)])
    is_on_cell = isinstance(fact.owner, Instance) and fact.owner.is_a(CELL)
    if (
        not is_on_cell
        or fact.by_item
        or not isinstance(old, Tensor)
        or old.role is not Role.PARAMETER
    ):
        return
    related = [(old.origin, MADE)]
    message = KIND.format(target=quoted(site), kind=kind_of(value))
    is_numbers = isinstance(value, ListValue) and all(map(scalar_kind, items_of(value) or [old]))
    if is_none(value):
        report.fault(behaviours.NONE_TO_PARAMETER, site, message, related, [_zeros(site, report)])
    elif (
        scalar_kind(value) or is_numbers or (isinstance(value, Tensor) and value.role is Role.NUMPY)
    ):
        # A graph takes a number, if the Parameter has no axes either.
        behaviour = (
            behaviours.ALWAYS_RAISES
            if old.shape and scalar_kind(value)
            else behaviours.NUMBER_TO_PARAMETER
        )
        report.fault(behaviour, site, message, related, [_wrap(fact, old, report)])
    elif (
        isinstance(value, Tensor)
        and value.role is Role.DATA
        and (difference := _difference(old, value))
    ):
        message = OTHER.format(target=quoted(site), need=difference[0], have=difference[1])
        report.fault(behaviours.OTHER_TENSOR_TO_PARAMETER, site, message, related)


def _difference(old: Tensor, new: Tensor) -> tuple[str | None, str | None] | None:
    if old.dtype in INTEGERS and new.dtype in FLOATS:
        return old.dtype, new.dtype
    if old.shape is None or new.shape is None:
        return None
    pairs = zip(map(example_of, old.shape), map(example_of, new.shape))
    differs = len(old.shape) != len(new.shape) or any(
        None not in pair and pair[0] != pair[1] for pair in pairs
    )
    return (describe(old.shape), describe(new.shape)) if differs else None


def _wrap(fact: AttributeAssigned, old: Tensor, report: Report) -> Fix | None:
    written, target = _assigned_expression(fact.target), fact.target.text
    if written is None:
        return None
    if scalar_kind(fact.value) and old.shape != ():
        ones_like = report.spell(written, "mindspore.ops.ones_like")
        change = combine(
            surround(written, f"{ones_like.text}({target}) * (", ")"), ones_like.import_change
        )
    else:
        tensor = report.spell(written, "mindspore.Tensor")
        change = combine(
            surround(written, f"{tensor.text}(", f", {target}.dtype)"), tensor.import_change
        )
    return Fix(WRAP, change, safe=is_literal(written.node))


def _zeros(target: Site, report: Report) -> Fix | None:
    written = _assigned_expression(target)
    zeros_like = report.spell(target, "mindspore.ops.zeros_like")
    return Fix(
        ZEROS,
        combine(replace(written, f"{zeros_like.text}({target.text})"), zeros_like.import_change),
    )


def _set_data(target: Site) -> Fix | None:
    written, statement = _assigned_expression(target), statement_at(target)
    if written is None or statement is None:
        return None
    return Fix(
        SET_DATA,
        transform_statement(statement, "call_setter", "set_data"),
        safe=True,
    )
