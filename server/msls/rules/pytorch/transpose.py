"""`x.transpose(a, b)` is meant to swap two axes, where it lists all of them.

On 2.0, and in the compiled code of any release, the arguments are a whole permutation, as in NumPy:
two axes raise for a Tensor with more, and `x.transpose(0, 1)` leaves a matrix as it is. From 2.5
PyNative swaps them, as PyTorch does. `swapaxes` means the same everywhere.

Bad:

    print(Tensor(np.ones((2, 3, 4), np.float32)).transpose(1, 2).shape)

Good:

    print(Tensor(np.ones((2, 3, 4), np.float32)).swapaxes(1, 2).shape)

Fix: Writes `swapaxes`. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.api.symbols import TENSOR
from msls.knowledge.slips import TWO_AXES_OF_A_MATRIX, TWO_AXES_OF_MORE
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, last_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.plain import as_int
from msls.values.tensors import Tensor

RULE = Rule(
    "MS724",
    "two-axis-transpose",
    __doc__,
    """想用 `x.transpose(a, b)` 交换两个轴，但在此处它的参数是全部轴的排列。

在 2.0 上，以及各版本被编译的代码中，参数与 NumPy 一样是完整的排列：Tensor 多于两个轴时会报错，
`x.transpose(0, 1)` 则让矩阵保持不变。从 2.5 起，PyNative 模式与 PyTorch 一样交换这两个轴。
`swapaxes` 在任何情况下含义都相同。

Fix: 改为 `swapaxes`。这是不安全的修复。
""",
)

MESSAGE = Text(
    "`transpose` takes a permutation of all axes, and does not swap two; use `swapaxes`",
    "`transpose` 的参数是全部轴的排列，不会交换两个轴；请改用 `swapaxes`",
)


@RULE.on(BuiltinCalled, [f"{TENSOR}.transpose"])
def check(fact: BuiltinCalled, report: Report) -> None:
    call, x = fact.call, fact.receiver
    if len(call.positional) != 2 or not call.is_complete:
        return
    first, second = map(as_int, call.positional)
    node = call.site.node
    if first is None or second is None or not isinstance(node, tree.Call):
        return
    rank = len(x.shape) if isinstance(x, Tensor) and x.shape is not None else None
    fits_a_matrix = {first, second} <= {-2, -1, 0, 1} and (first - second) % 2
    if (rank or 0) > 2 or (rank is None and not fits_a_matrix):
        behaviour = TWO_AXES_OF_MORE
    elif fits_a_matrix and first % 2 == 0:
        behaviour = TWO_AXES_OF_A_MATRIX
    else:
        return
    name = last_name(call.site.at(node.function))
    is_method = isinstance(node.function, tree.Attribute) and node.function.name == "transpose"
    is_named = is_method and len(node.arguments) == 2
    fix = Fix(WRITE.format(text="swapaxes"), replace(name, "swapaxes") if is_named else None)
    report.fault(behaviour, call.site.at(tree.Node(name.node.start, node.end)), MESSAGE, (), [fix])
