"""The result of clipping gradients by their norm is unpacked into two, or is dropped.

`clip_by_global_norm` and `clip_by_norm` return the clipped gradients and nothing else, and they
change nothing in place. Compiled code does not refuse `grads, norm = ...`: it takes the first two
gradients, and the optimizer is then given the rows of one.

Bad:

    grads = (ops.ones(3), ops.ones(3), ops.ones(3))
    grads, norm = ops.clip_by_global_norm(grads, 1.0)

Good:

    grads = (ops.ones(3), ops.ones(3), ops.ones(3))
    grads = ops.clip_by_global_norm(grads, 1.0)

Fix: Assigns the result to the gradients alone, if the second name is not used. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace, surround
from msls.fixes.statements import scope_at
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.python import Unpacked
from msls.interpreter.state.training import Clipped, WeightGradients
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.knowledge.slips import VALUES_LEFT_OVER
from msls.knowledge.training import NORM_CLIPS
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site

RULE = Rule(
    "MS652",
    "clipped-gradients",
    __doc__,
    """按范数裁剪梯度的结果被解包成两个值，或者被丢弃。

`clip_by_global_norm` 和 `clip_by_norm` 只返回裁剪后的梯度，也不会原地修改。编译后的代码不会拒绝
`grads, norm = ...`：它取出前两个梯度，于是优化器收到的是其中一个梯度的各行。

Fix: 如果第二个名字没有被使用，只把结果赋给梯度变量。这是不安全的修复。
""",
)

UNPACKED = Text(
    "`{api}` returns only the clipped gradients, one for each Parameter, and no norm",
    "`{api}` 只返回裁剪后的梯度（每个 Parameter 一个），不返回范数",
)
DROPPED = Text(
    "`{api}` changes nothing in place, so the gradients are not clipped",
    "`{api}` 不会原地修改，因此梯度没有被裁剪",
)
ASSIGN = Text("assign the result to `{name}`", "把结果赋给 `{name}`")


@RULE.on(Unpacked)
def check_unpacking(fact: Unpacked, report: Report) -> None:
    clipped, target = fact.value, fact.target.node
    if not isinstance(clipped, Clipped) or not isinstance(target, tree.Display):
        return
    if len(target.items) != 2 or any(isinstance(item, tree.Starred) for item in target.items):
        return
    first, second = map(fact.target.at, target.items)
    given = clipped.call.site_of(0, "x")
    rebinds = given is not None and tree.dotted_name(given.node) == tree.dotted_name(first.node)
    is_sure = clipped.items is not None and len(clipped.items) != 2
    is_likely = clipped.items is None and isinstance(clipped.given, WeightGradients)
    if is_sure or is_likely or (rebinds and tree.dotted_name(first.node)):
        message = UNPACKED.format(api=short_name(clipped.api))
        fix = Fix(ASSIGN.format(name=first.text), replace(fact.target, first.text))
        at_most = Severity.ERROR if is_sure else Severity.WARNING
        fixes = [] if _is_read(second) else [fix]
        report.fault(VALUES_LEFT_OVER, fact.target, message, (), fixes, at_most)


def _is_read(target: Site) -> bool:
    if not isinstance(name := target.node, tree.Name):
        return True
    uses = scope_at(target).of_kind(tree.Name)
    return any(use.id == name.id and use is not name for use in uses)


@RULE.on(BuiltinCalled, NORM_CLIPS)
def check_dropped(fact: BuiltinCalled, report: Report) -> None:
    statement, given = report.query.frame.statement, fact.call.site_of(0, "x")
    node = statement and statement.node
    if isinstance(node, tree.Evaluate) and node.value is fact.call.site.node:
        name = given and tree.dotted_name(given.node)
        fix = Fix(ASSIGN.format(name=name), surround(fact.call.site, f"{name} = ", ""))
        message = DROPPED.format(api=short_name(fact.name))
        report.fault(ALWAYS_WRONG, fact.call.site, message, (), [fix] if name else [])
