"""Compiled code uses a plain Python object, which MindSpore 2.0 cannot look into.

There, an attribute of an object whose class is neither a Cell nor marked with `jit_class` is
"External": arithmetic with it raises, and a test of it is silently False. Reading a module-level
NumPy array raises too. Later releases compile all of these.

Bad:

    class Settings:
        def __init__(self):
            self.gain = 3

    settings = Settings()

    @ms.jit
    def amplify(x):
        return x * settings.gain

    print(amplify(Tensor([1.0])))

Good:

    @ms.jit_class
    class Settings:
        def __init__(self):
            self.gain = 3

    settings = Settings()

    @ms.jit
    def amplify(x):
        return x * settings.gain

    print(amplify(Tensor([1.0])))

Fix: Decorates the class with `jit_class`. It is unsafe, as all its methods are then compiled.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, combine
from msls.fixes.statements import add_decorator, enclosing
from msls.interpreter.facts.python import AttributeRead, FunctionCompiled
from msls.interpreter.state.cells import JIT_CLASS
from msls.knowledge import behaviours
from msls.rules.common.variables import globals_read
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.dimensions import product
from msls.values.objects import Class, Instance, is_fully_known
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS315",
    "plain-object",
    __doc__,
    """被编译的代码使用了普通的 Python 对象，而 MindSpore 2.0 无法查看其内部。

在 2.0 上，如果对象的类既不是 Cell 也没有用 `jit_class` 标记，它的属性就是 "External"：
参与运算会报错，
用作条件则悄悄地当作 False。读取模块级的 NumPy 数组也会报错。较新的版本都能编译这些代码。

Fix: 用 `jit_class` 装饰该类。它的所有方法都会因此被编译，所以是不安全的修复。
""",
)

OBJECT = Text(
    "`{name}` is neither a Cell nor a `jit_class`, so a graph cannot use its `{attribute}`",
    "`{name}` 既不是 Cell 也不是 `jit_class`，图无法使用它的 `{attribute}`",
)
ARRAY = Text(
    "a graph cannot read the module-level array `{name}`; make a Tensor of it outside",
    "图不能读取模块级数组 `{name}`；应在图外把它转换为 Tensor",
)
DECORATE = Text("decorate `{name}` with `jit_class`", "用 `jit_class` 装饰 `{name}`")


@RULE.on(AttributeRead)
def check_object(fact: AttributeRead, report: Report) -> None:
    owner, behaviour = fact.owner, behaviours.RAISES_IN_GRAPH_BEFORE_2_1
    if owner is report.query.frame.receiver or not report.may_happen(behaviour):
        return
    mro = owner.mro if isinstance(owner, Instance) else (owner, *owner.mro)
    definition = mro[0]
    is_marked = any(isinstance(base, Class) and JIT_CLASS in base.slots for base in mro)
    if not isinstance(definition, Class) or is_marked or not is_fully_known(mro):
        return
    outer = enclosing(fact.site)[-3:-1]
    is_called = isinstance(outer[-1], tree.Call) and outer[-1].function is fact.site.node
    user = outer[0] if is_called else outer[-1]
    # What a method returns can be passed on untouched.
    if isinstance(owner, Instance) and isinstance(user, tree.Return):
        return
    is_sure = isinstance(owner, Class) or isinstance(user, tree.Binary)
    site = Site(definition.module.source, definition.node)
    decorator = report.spell(site, "mindspore.jit_class")
    change = combine(add_decorator(site, decorator.text), decorator.import_change)
    report.fault(
        behaviour,
        fact.site,
        OBJECT.format(name=definition.name, attribute=fact.name),
        fixes=[Fix(DECORATE.format(name=definition.name), change)],
        at_most=Severity.ERROR if is_sure else Severity.WARNING,
    )


@RULE.on(FunctionCompiled)
def check_arrays(fact: FunctionCompiled, report: Report) -> None:
    function, behaviour = fact.function, behaviours.RAISES_IN_GRAPH_ON_2_0
    variables = function.module.slots
    if not any(_is_array(variables[name]) for name in variables.keys() & function.index.references):
        return
    for name, reads in globals_read(function, report.query.frame.scope).items():
        for read in reads if _is_array(variables[name]) else ():
            report.fault(behaviour, function.site.at(read), ARRAY.format(name=name))


def _is_array(value: Value) -> bool:
    if not isinstance(value, Tensor) or value.role is not Role.NUMPY or not value.shape:
        return False
    return product(value.shape) not in (None, 0, 1)
