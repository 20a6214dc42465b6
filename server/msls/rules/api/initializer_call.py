"""An initializer is called on a Tensor, as if it filled it in place.

It fills only a NumPy array. Given a Parameter, `Constant`, `One` and `Zero` leave it as it was, and
the random ones raise. Make the values with `initializer`, and put them in with `set_data`.

Bad:

    from mindspore.common.initializer import One

    layer = nn.Dense(3, 2)
    One()(layer.bias)
    assert layer.bias.asnumpy().all() and layer.bias.sum() == 2

Good:

    from mindspore.common.initializer import One, initializer

    layer = nn.Dense(3, 2)
    layer.bias.set_data(initializer(One(), layer.bias.shape, layer.bias.dtype))
    assert layer.bias.asnumpy().all() and layer.bias.sum() == 2

Fix: Writes that, where the call is a statement of its own. It is unsafe, as the weights change.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, combine, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.behaviours import ALWAYS_RAISES, ALWAYS_WRONG
from msls.knowledge.slips import CONSTANT_INITIALIZERS, INITIALIZERS
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import quoted
from msls.syntax import tree
from msls.text.language import Text
from msls.values.objects import External, Instance
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS711",
    "initializer-call",
    __doc__,
    """对 Tensor 调用初始化器，以为它会就地填充。

初始化器只会填充 NumPy 数组。传入 Parameter 时，`Constant`、`One` 和 `Zero` 不会改变它，
随机初始化器则会报错。应当用 `initializer` 生成数值，再用 `set_data` 写入。

Fix: 该调用单独成句时改成上述写法。权重会因此改变，所以是不安全的修复。
""",
)

MESSAGE = Text(
    "`{api}` fills only a NumPy array, not `{text}`; use `set_data(initializer(...))`",
    "`{api}` 只能填充 NumPy 数组，不能填充 `{text}`；请改用 `set_data(initializer(...))`",
)
SET_DATA = Text("use `set_data`", "改用 `set_data`")


@RULE.on(BuiltinCalled, [f"{name}.__call__" for name in INITIALIZERS])
def check(fact: BuiltinCalled, report: Report) -> None:
    call, initializer = fact.call, fact.receiver
    tensor, given, node = call.get(0, "arr"), call.site_of(0, "arr"), call.site.node
    if not isinstance(initializer, Instance) or not isinstance(initializer.mro[0], External):
        return
    if not isinstance(tensor, Tensor) or tensor.role is Role.NUMPY or given is None:
        return
    fix, statement = None, report.query.frame.statement
    stands_alone = statement is not None and getattr(statement.node, "value", None) is node
    is_plain = stands_alone and isinstance(node, tree.Call) and tree.dotted_name(given.node)
    if is_plain and tensor.role is Role.PARAMETER and isinstance(node, tree.Call):
        make, it = report.spell(call.site, "mindspore.common.initializer.initializer"), given.text
        values = f"{make.text}({call.site.at(node.function).text}, {it}.shape, {it}.dtype)"
        change = replace(call.site, f"{it}.set_data({values})")
        fix = Fix(SET_DATA, combine(change, make.import_change))
    is_silent = initializer.class_name in CONSTANT_INITIALIZERS
    message = MESSAGE.format(api=initializer.class_name, text=quoted(given))
    report.fault(ALWAYS_WRONG if is_silent else ALWAYS_RAISES, call.site, message, fixes=[fix])
