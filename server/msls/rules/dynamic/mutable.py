"""`mutable` is given something that cannot vary between calls.

It takes numbers, tensors, and tuples, lists and dicts of them: no strings, None or NumPy arrays.
On MindSpore 2.0 the elements of a sequence with `dynamic_len` must also have one shape.

Bad:

    print(ms.mutable("add"))

Good:

    print(ms.mutable(2.0))

Fix: Passes a string or None as it is, so that each value is compiled on its own. It is safe for a
literal.
"""

from __future__ import annotations

from msls.fixes.expressions import is_literal
from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge import behaviours
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import kind_of
from msls.text.language import Text
from msls.values.base import Value
from msls.values.constants import truth_of
from msls.values.objects import DictValue, items_of
from msls.values.plain import FALSE, is_none, scalar_kind
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS411",
    "mutable-argument",
    __doc__,
    """传给 `mutable` 的值不能在多次调用之间变化。

它接受数字、张量以及由它们组成的元组、列表和字典，不接受字符串、None 或 NumPy 数组。
在 MindSpore 2.0 上，使用 `dynamic_len` 的序列中各元素的形状还必须相同。

Fix: 直接传入字符串或 None，让每个取值各自编译。对字面量是安全的。
""",
)

KIND = Text(
    "`mutable` takes numbers, tensors and containers of them, not {kind}",
    "`mutable` 只接受数字、张量以及由它们组成的容器，不接受{kind}",
)
MIXED = Text(
    "with `dynamic_len`, all elements must have one shape",
    "使用 `dynamic_len` 时，所有元素的形状必须相同",
)
UNWRAP = Text("remove `mutable`", "去掉 `mutable`")

_MAX_NESTING = 4


def _refused(value: Value, depth: int = 0) -> Value | None:
    if (
        scalar_kind(value) == "str"
        or is_none(value)
        or (isinstance(value, Tensor) and value.role is Role.NUMPY)
    ):
        return value
    parts = (
        [item for _, item in value.content.pairs.values()]
        if isinstance(value, DictValue)
        else items_of(value)
    )
    inner = (_refused(part, depth + 1) for part in (parts or ())[:16] if depth < _MAX_NESTING)
    return next(filter(None, inner), None)


@RULE.on(BuiltinCalled, ["mindspore.mutable"])
def check(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    data = call.get(0, "input_data")
    if data is None:
        return
    written = call.site_of(0, "input_data")
    if (refused := _refused(data)) is not None:
        is_plain = written and refused is data and not isinstance(data, Tensor)
        fix = (
            Fix(UNWRAP, replace(call.site, written.text), is_literal(written.node))
            if written and is_plain
            else None
        )
        report.fault(
            behaviours.ALWAYS_RAISES, call.site, KIND.format(kind=kind_of(refused)), fixes=[fix]
        )
    shapes = {
        item.shape
        for item in items_of(data) or ()
        if isinstance(item, Tensor) and item.shape is not None
    }
    if (
        truth_of(call.get(1, "dynamic_len") or FALSE)
        and len({s for s in shapes if None not in s}) > 1
    ):
        report.fault(behaviours.MUTABLE_OF_MIXED_SHAPES, call.site, MIXED)
