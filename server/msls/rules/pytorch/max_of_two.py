"""`max` or `min` is given two tensors.

The second argument of `ops.max` and `x.max` is an axis. `maximum` and `minimum` compare two
tensors element by element, and so does `mint.max`.

Bad:

    print(ops.max(Tensor([1.0, 4.0]), Tensor([2.0, 3.0])))

Good:

    print(ops.maximum(Tensor([1.0, 4.0]), Tensor([2.0, 3.0])))

Fix: Writes `maximum` or `minimum`. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, last_name, short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS712",
    "max-of-two",
    __doc__,
    """给 `max` 或 `min` 传入了两个张量。

`ops.max` 和 `x.max` 的第二个参数是轴。逐元素比较两个张量应使用 `maximum` 和 `minimum`，
或者 `mint.max`。

Fix: 改为 `maximum` 或 `minimum`。这是不安全的修复。
""",
)

MESSAGE = Text(
    "`{api}` takes an axis here, not a second Tensor; use `{right}`",
    "`{api}` 在此处接受的是轴，而不是另一个 Tensor；请改用 `{right}`",
)


@RULE.on(BuiltinCalled, [f"mindspore.{o}.{n}" for o in ("ops", "Tensor") for n in ("max", "min")])
def check(fact: BuiltinCalled, report: Report) -> None:
    call, node, name = fact.call, fact.call.site.node, fact.name.rpartition(".")[2]
    operands = call.positional if fact.receiver is None else (fact.receiver, *call.positional)
    other = operands[-1] if len(operands) == 2 and not call.keywords else None
    if not isinstance(other, Tensor) or other.role is Role.NUMPY or not isinstance(node, tree.Call):
        return
    # One integer may be meant as the axis.
    if not other.shape and not (other.dtype or "").startswith("float") and fact.receiver:
        return
    right, callee = f"{name}imum", node.function
    is_named = isinstance(callee, tree.Attribute) and callee.name == name
    change = replace(last_name(call.site.at(callee)), right) if is_named else None
    message = MESSAGE.format(api=short_name(fact.name), right=right)
    report.fault(ALWAYS_RAISES, call.site, message, fixes=[Fix(WRITE.format(text=right), change)])
