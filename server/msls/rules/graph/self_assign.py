"""Compiled code assigns an attribute that is not a Parameter.

In PyNative this is fine. Where the code is compiled, by graph mode, `jit` or `export`, it raises
on MindSpore 2.0, at the STRICT syntax level and in `export`. At the default level, LAX, later
releases compile it, and these go silently wrong:

- a value computed from the input stays at that of the first call;
- a write is dropped if it is in a method whose result is not used;
- an attribute that is tested before it is written keeps its first branch;
- a write to an item, as in `self.cache[i] = x`, does not last until the next call;
- no gradient flows through the attribute.

Updating the old value, as in `self.count += 1`, and filling a None once do work under LAX, and are
information. Assigning an attribute of a child Cell fails in every release.

Keep state in a `Parameter` with `requires_grad=False`, and scratch values in local variables.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Velocity(nn.Cell):
        def __init__(self):
            super().__init__()
            self.previous = Tensor([0.0])

        def construct(self, position):
            moved = position - self.previous
            self.previous = position
            return moved

    net = Velocity()
    assert [net(Tensor([p])).asnumpy()[0] for p in (1.0, 2.0, 3.0)] == [1, 1, 1]

Good:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Velocity(nn.Cell):
        def __init__(self):
            super().__init__()
            self.previous = ms.Parameter(Tensor([0.0]), requires_grad=False)

        def construct(self, position):
            moved = position - self.previous
            self.previous = position
            return moved

    net = Velocity()
    assert [net(Tensor([p])).asnumpy()[0] for p in (1.0, 2.0, 3.0)] == [1, 1, 1]

Fix: Makes the attribute a Parameter, or a local variable where nothing else reads it. Both are
unsafe: a Parameter is saved in checkpoints and keeps its shape and dtype.
"""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.context import Trigger
from msls.interpreter.facts.gradients import GradientBlocked
from msls.interpreter.facts.python import AttributeAssigned, FunctionCompiled
from msls.interpreter.state.cells import is_parameter
from msls.knowledge import behaviours
from msls.knowledge.api import CELL
from msls.knowledge.effects import Mode
from msls.rules.finding import Severity
from msls.rules.graph._lax import why_lost
from msls.rules.graph._state_fixes import state_fixes
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.rules.wording import quoted
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import UNKNOWN, Site, Unknown, Value
from msls.values.objects import OPEN, Bound, Class, External, Instance
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS301",
    "self-assign",
    __doc__,
    """被编译的代码给不是 Parameter 的属性赋值。

在 PyNative 模式下这没有问题。代码被图模式、`jit` 或 `export` 编译时，在 MindSpore 2.0 上、STRICT
语法级别下
以及 `export` 中都会报错。较新的版本在默认的 LAX 级别下能编译，但以下情况会悄然出错：

- 由输入算出的值会一直停留在第一次调用时的值；
- 如果赋值所在方法的返回值没有被使用，赋值会被丢弃；
- 先被判断、后被赋值的属性会一直走第一次的分支；
- `self.cache[i] = x` 这样对元素的赋值不会保留到下一次调用；
- 梯度不会流经该属性。

在旧值上更新（如 `self.count += 1`）和一次性填充 None 在 LAX 下是有效的，只作为提示。
给子 Cell 的属性赋值在各版本都会失败。

状态应保存在 `requires_grad=False` 的 `Parameter` 中，临时值应使用局部变量。

Fix: 把该属性改为 Parameter；若别处不读取它，则改为局部变量。两者都是不安全的修复：
Parameter 会被保存到 checkpoint 中，而且形状和 dtype 固定。
""",
)

REFUSED = Text(
    "`{target}` is not a Parameter, and compiled code cannot assign it",
    "`{target}` 不是 Parameter，被编译的代码不能给它赋值",
)
REFUSED_WHEN_STRICT = Text(
    "`{target}` is not a Parameter, so assigning it raises {where}",
    "`{target}` 不是 Parameter，{where}给它赋值会报错",
)
IN_EXPORT = Text("in `export`", "在 `export` 中")
AT_STRICT = Text("at the STRICT syntax level", "在 STRICT 语法级别下")
LOST = Text("`{target}` is not a Parameter: {why}", "`{target}` 不是 Parameter：{why}")
KEPT = Text(
    "`{target}` is not a Parameter; assigning it works in PyNative and under LAX, but raises on "
    "MindSpore 2.0, under STRICT and in `export`",
    "`{target}` 不是 Parameter；在 PyNative 模式和 LAX 级别下可以赋值，但在 MindSpore 2.0、"
    "STRICT 级别和 `export` 中会报错",
)
NO_GRADIENT = Text("no gradient flows through it", "梯度不会流经它")
CHILD = Text(
    "compiled code cannot assign an attribute of a child Cell; pass the value as an argument",
    "被编译的代码不能给子 Cell 的属性赋值；应把该值作为参数传入",
)
SETTER = Text(
    "`{name}` assigns attributes that are not Parameters; call it outside the compiled code",
    "`{name}` 会给不是 Parameter 的属性赋值；应在被编译的代码之外调用",
)
FIRST_SET = Text("it is first set here", "它最初在此处赋值")


def _is_surely_no_parameter(owner: Instance, old: Value | None) -> bool:
    if old is None:
        is_known = all(
            OPEN not in base.slots if isinstance(base, Class) else isinstance(base, External)
            for base in owner.mro
        )
        return is_known and OPEN not in owner.slots
    if isinstance(old, Tensor):
        return old.role not in (Role.PARAMETER, Role.ANY_TENSOR)
    return not isinstance(old, (Unknown, Bound, External))


def _is_on_child(fact: AttributeAssigned) -> bool:
    node = fact.target.node
    through_attribute = isinstance(node, tree.Attribute) and isinstance(node.value, tree.Attribute)
    return through_attribute and isinstance(fact.owner, Instance) and fact.owner.is_a(CELL)


@RULE.on(AttributeAssigned)
def check_assignment(fact: AttributeAssigned, report: Report) -> None:
    owner, context = fact.owner, report.context
    if context.mode is Mode.PYNATIVE or not isinstance(owner, Instance):
        return
    report.memory[fact.target] = True
    if context.mode is Mode.UNKNOWN and not owner.is_a(CELL):
        return
    if _is_on_child(fact):
        report.fault(behaviours.RAISES_IN_GRAPH, fact.target, CHILD)
    elif _is_surely_no_parameter(owner, fact.old) and not is_parameter(fact.value):
        _report(fact, why_lost(fact, report.query), report)


@RULE.on(GradientBlocked)
def check_gradient(fact: GradientBlocked, report: Report) -> None:
    cause = fact.cause
    if not isinstance(cause, AttributeAssigned) or not isinstance(cause.owner, Instance):
        return
    if _is_surely_no_parameter(cause.owner, cause.old):
        _report(cause, NO_GRADIENT, report)


def _strictness(report: Report) -> Text | None:
    compilation = report.context.compilation
    if compilation is None or not compilation.strict:
        return None
    return IN_EXPORT if compilation.trigger is Trigger.EXPORT else AT_STRICT


def _report(fact: AttributeAssigned, why: Text | None, report: Report) -> None:
    site = fact.target
    target = (
        quoted(site.at(site.node.value)) if isinstance(site.node, tree.Subscript) else quoted(site)
    )
    related: list[Note] = [(fact.old.origin if fact.old else None, FIRST_SET)]
    fixes = state_fixes(fact, report)
    kept = behaviours.PLAIN_ASSIGNMENT_THAT_LAX_KEEPS
    if where := _strictness(report):
        message = REFUSED_WHEN_STRICT.format(target=target, where=where)
        report.add(Severity.ERROR, site, message, related, fixes, depends_on_mode=True)
    elif kept.holds(report.query.release, Mode.GRAPH):
        report.fault(kept, site, REFUSED.format(target=target), related, fixes)
    elif why is not None:
        message = LOST.format(target=target, why=why)
        report.fault(behaviours.PLAIN_ASSIGNMENT_THAT_LAX_LOSES, site, message, related, fixes)
    elif report.context.mode is Mode.GRAPH:
        report.add(
            Severity.INFORMATION,
            site,
            KEPT.format(target=target),
            related,
            fixes,
            depends_on_mode=True,
        )


@RULE.on(FunctionCompiled)
def check_branches_not_taken(fact: FunctionCompiled, report: Report) -> None:
    """MindSpore 2.0 refuses the assignment while parsing, so also where it would never run."""
    kept, function = behaviours.PLAIN_ASSIGNMENT_THAT_LAX_KEEPS, fact.function
    if not (writes := function.index.attribute_writes):
        return
    owner = report.query.frame.receiver
    if not isinstance(owner, Instance) or not report.holds(kept):
        return
    for name, bindings in writes.items():
        for target, _, _ in bindings:
            site, old = function.site.at(target), owner.slots.get(name)
            if (
                site not in report.memory
                and function.index.is_on_first_parameter(target)
                and _is_surely_no_parameter(owner, old)
            ):
                _report(AttributeAssigned(site, owner, name, old, UNKNOWN), None, report)


@RULE.on(BuiltinCalled, [f"{CELL}.set_train", f"{CELL}.set_grad"])
def check_setter(fact: BuiltinCalled, report: Report) -> None:
    if report.context.mode is Mode.PYNATIVE:
        return
    site: Site = fact.call.site
    behaviour = (
        behaviours.RAISES_IN_GRAPH
        if _strictness(report)
        else behaviours.PLAIN_ASSIGNMENT_THAT_LAX_KEEPS
    )
    if fact.call.is_written:
        report.fault(behaviour, site, SETTER.format(name=fact.name.rpartition(".")[2]))
