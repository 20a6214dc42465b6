"""`grad` or `value_and_grad` is given a wrong function, position or weights.

`grad_position` is an int or a tuple of ints, each the index of an input. It may be None only if
`weights` is given. The weights are the third argument, as a list or a tuple.

Bad:

    net = nn.Dense(2, 1)
    step = ms.value_and_grad(net, net.trainable_params())
    print(step(ops.ones((1, 2))))

Good:

    net = nn.Dense(2, 1)
    step = ms.value_and_grad(net, None, net.trainable_params())
    print(step(ops.ones((1, 2))))

Fix: Turns a list of positions into a tuple and moves the weights to their place, both safely.
Counting the positions from 0 instead of 1 is unsafe.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.expressions import list_as_tuple, with_suffix
from msls.fixes.fix import Fix, replace, surround
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.gradients import Differentiated
from msls.interpreter.state.cells import is_parameter
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import INPUT, kind_of
from msls.text.language import Text, counted
from msls.values.arguments import Call
from msls.values.base import Value
from msls.values.objects import Bound, External, ListValue, items_of
from msls.values.plain import Lazy, TupleValue, as_int, is_none
from msls.values.sequences import elements
from msls.values.tensors import Tensor

RULE = Rule(
    "MS109",
    "grad-arguments",
    __doc__,
    """传给 `grad` 或 `value_and_grad` 的函数、位置或权重有误。

`grad_position` 是整数或由整数组成的元组，每个整数是一个输入的下标。只有给出了 `weights` 时它才能是
None。
权重是第三个参数，须为列表或元组。

Fix: 把位置列表改为元组、把权重移到正确的位置，两者都是安全的。把位置改为从 0 计数是不安全的修复。
""",
)

NOT_A_FUNCTION = Text(
    "the first argument is the function to differentiate, not its result",
    "第一个参数应是要求导的函数，而不是它的结果",
)
WEIGHTS_AS_POSITION = Text(
    "the weights are given as `grad_position`; they are the third argument",
    "权重被传给了 `grad_position`；权重应是第三个参数",
)
POSITION_TYPE = Text(
    "`grad_position` must be an int or a tuple of ints, not {kind}",
    "`grad_position` 必须是整数或由整数组成的元组，不能是{kind}",
)
NOTHING = Text(
    "there is nothing to differentiate: no `grad_position` and no `weights`",
    "没有可求导的对象：既没有 `grad_position`，也没有 `weights`",
)
NEGATIVE = Text("`grad_position` cannot be negative", "`grad_position` 不能为负数")
OUT_OF_RANGE = Text(
    "`grad_position` {position} is out of range: the call has {count}, counted from 0",
    "`grad_position` {position} 越界：该调用只有 {count}，下标从 0 开始",
)
WEIGHTS_TYPE = Text(
    "`weights` must be a list or a tuple of Parameters, not a generator or a method",
    "`weights` 必须是由 Parameter 组成的列表或元组，不能是生成器或方法",
)
CALLED = Text("the gradient function is called here", "梯度函数在此处调用")
USE_TUPLE = Text("use a tuple", "改用元组")
MOVE_WEIGHTS = Text("pass None as `grad_position`", "把 None 传给 `grad_position`")
FROM_ZERO = Text("count from 0", "改为从 0 计数")
COLLECT = Text("pass the Parameters themselves", "传入 Parameter 本身")


@RULE.on(BuiltinCalled, ["mindspore.grad", "mindspore.value_and_grad"])
def check_arguments(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    if isinstance(call.get(0, "fn"), Tensor):
        report.fault(ALWAYS_RAISES, call.site_of(0, "fn") or call.site, NOT_A_FUNCTION)
    if (position := call.get(1, "grad_position")) is not None:
        _check_position(call, position, report)
    weights, site = call.get(2, "weights"), call.site_of(2, "weights")
    if site and isinstance(weights, Lazy) and weights.kind == "generator":
        report.fault(
            ALWAYS_RAISES,
            site,
            WEIGHTS_TYPE,
            fixes=[Fix(COLLECT, surround(site, "list(", ")"), True)],
        )
    elif site and isinstance(weights, Bound) and isinstance(weights.function, External):
        report.fault(
            ALWAYS_RAISES, site, WEIGHTS_TYPE, fixes=[Fix(COLLECT, with_suffix(site, "()"), True)]
        )


def _check_position(call: Call, position: Value, report: Report) -> None:
    written = call.site_of(1, "grad_position")
    site = written or call.site
    content = elements(position)
    members = [position, *(content.items if content.items is not None else [content.element])]
    weights = call.get(2, "weights")
    if any(map(is_parameter, members)):
        change = arguments.insert_positional(call, 1, "None") if weights is None else None
        report.fault(
            ALWAYS_RAISES, site, WEIGHTS_AS_POSITION, fixes=[Fix(MOVE_WEIGHTS, change, True)]
        )
    elif isinstance(position, ListValue):
        fix = Fix(USE_TUPLE, written and list_as_tuple(written), safe=True)
        report.fault(ALWAYS_RAISES, site, POSITION_TYPE.format(kind=kind_of(position)), fixes=[fix])
    elif (is_none(position) or items_of(position) == ()) and (weights is None or is_none(weights)):
        report.fault(ALWAYS_RAISES, site, NOTHING)
    elif any((as_int(member) or 0) < 0 for member in members):
        report.fault(ALWAYS_RAISES, site, NEGATIVE)


@RULE.on(Differentiated)
def check_range(fact: Differentiated, report: Report) -> None:
    request, call = fact.request, fact.call
    positions, count = request.positions, len(call.positional)
    if (
        not positions
        or call.keywords
        or not call.is_complete
        or request.takes_sens
        or max(positions) < count
    ):
        return
    written = request.call.site_of(1, "grad_position")
    if written is None:
        return
    fix = None
    if min(positions) > 0 and max(positions) == count:
        shifted = tuple(position - 1 for position in positions)
        is_tuple = isinstance(request.call.get(1, "grad_position"), TupleValue)
        fix = Fix(FROM_ZERO, replace(written, str(shifted if is_tuple else shifted[0])))
    message = OUT_OF_RANGE.format(position=max(positions), count=counted(count, INPUT))
    report.fault(ALWAYS_RAISES, written, message, [(call.site, CALLED)], [fix])
