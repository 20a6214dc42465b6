"""A Cell with its own `bprop` also has weights.

`bprop` replaces the whole backward pass of the Cell, so its Parameters get zero gradients and are
never trained. Reading a Parameter inside `bprop` raises in graph mode, and on MindSpore 2.0 in
both modes.

What works everywhere is to keep the Parameter in the calling Cell and pass it in as an input. In
PyNative from 2.5 you can also set `self.internal_params = [self.w]` and return
`(dx,), {self.w: dw}` or `dx, dw`; two tuples are refused.

Bad:

    class Scale(nn.Cell):
        def __init__(self):
            super().__init__()
            self.gain = ms.Parameter(Tensor([2.0]), name="gain")

        def construct(self, x):
            return x * self.gain

        def bprop(self, x, out, dout):
            return (dout * 2,), {self.gain: dout * x}

    net = Scale()
    assert ms.grad(net, None, net.trainable_params())(Tensor([5.0]))[0] == 5

Good:

    class Scale(nn.Cell):
        def construct(self, x, gain):
            return x * gain

        def bprop(self, x, gain, out, dout):
            return dout * gain, dout * x

    class Net(nn.Cell):
        def __init__(self):
            super().__init__()
            self.gain = ms.Parameter(Tensor([2.0]), name="gain")
            self.scale = Scale()

        def construct(self, x):
            return self.scale(x, self.gain)

    net = Net()
    assert ms.grad(net, None, net.trainable_params())(Tensor([5.0]))[0] == 5

Fix: Where the release and mode support it, sets `internal_params` or returns the weight gradients
in a dict. Both are unsafe, as they change what is trained.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, transform
from msls.fixes.statements import add_after, scope_at, statement_at
from msls.interpreter.facts.context import Returned
from msls.interpreter.facts.gradients import BackwardEvaluated, OperatorKind, WeightUse
from msls.knowledge import behaviours
from msls.knowledge.effects import Behaviour
from msls.rules.bprop._shared import item_sites
from msls.rules.common.gradients import has_weight_part
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import listed, quoted
from msls.syntax import tree
from msls.syntax.bindings import targets_of
from msls.text.language import Text
from msls.values.base import Mark, Site, Value
from msls.values.objects import OPEN, items_of
from msls.values.plain import TupleValue

RULE = Rule(
    "MS106",
    "bprop-weights",
    __doc__,
    """自定义了 `bprop` 的 Cell 同时带有权重。

`bprop` 会取代该 Cell 的整个反向过程，因此其中的 Parameter 梯度为零，永远得不到训练。
在 `bprop` 中读取 Parameter 在图模式下会报错；在 MindSpore 2.0 上两种模式都会报错。

各版本通用的做法是把 Parameter 放在调用方的 Cell 中，作为输入传进来。从 2.5 起，在 PyNative
模式下也可以设置
`self.internal_params = [self.w]`，并返回 `(dx,), {self.w: dw}` 或 `dx, dw`；不能返回两个元组。

Fix: 在版本和模式支持时，设置 `internal_params`，或用字典返回权重梯度。两者都会改变训练的内容，
因此是不安全的修复。
""",
)

READ = Text(
    "`bprop` reads the Parameter `{weight}`; pass it to the cell as an input instead",
    "`bprop` 读取了 Parameter `{weight}`；应把它作为输入传给该 Cell",
)
ZERO = Text(
    "`bprop` hides the weights of `{cell}` from the gradient, so they get zeros; pass them in as "
    "inputs",
    "`bprop` 使 `{cell}` 的权重得不到梯度（梯度为零）；应把它们作为输入传入",
)
NOT_LISTED = Text(
    "the weight gradients that `bprop` returns are dropped, as `self.internal_params` is not set",
    "由于未设置 `self.internal_params`，`bprop` 返回的权重梯度会被丢弃",
)
MALFORMED = Text(
    "with `internal_params`, `bprop` returns `(dx,), {weight: dw}` or one flat tuple that has a "
    "gradient for each input and each weight",
    "设置了 `internal_params` 时，`bprop` 应返回 `(dx,), {weight: dw}`，"
    "或一个包含每个输入和每个权重的梯度的扁平元组",
)
WEIGHT_USED = Text("a weight is used here", "此处用到了权重")
SET_INTERNAL = Text("set `self.internal_params`", "设置 `self.internal_params`")
USE_DICT = Text("return the weight gradients in a dict", "用字典返回权重梯度")


@RULE.on(BackwardEvaluated)
def check(fact: BackwardEvaluated, report: Report) -> None:
    if fact.kind is not OperatorKind.CELL:
        return
    reads = [use for use in fact.weights_in_backward if use.parameter and _reads_data(use.site)]
    for use in reads[:1]:
        report.fault(
            behaviours.BPROP_READS_PARAMETER, use.site, READ.format(weight=quoted(use.site))
        )
    trained = [
        u for u in fact.weights_in_forward if u.parameter is None or u.parameter.is_trainable
    ]
    if not trained or (reads and report.holds(behaviours.BPROP_READS_PARAMETER)):
        return
    internal = fact.owner.slots.get("internal_params")
    if internal is not None:
        _check_listed(fact, internal, trained, report)
    elif OPEN not in fact.owner.slots:
        _check_unlisted(fact, trained, report)


def _reads_data(site: Site) -> bool:
    user = scope_at(site).parent_of(site.node)
    return not (isinstance(user, tree.Attribute) and user.name in ("shape", "dtype", "ndim"))


def _report_zeros(
    fact: BackwardEvaluated, trained: list[WeightUse], report: Report, behaviour: Behaviour
) -> None:
    """Whether the weights are meant to be trained shows only in a call of `grad`."""
    gradient = report.context.gradient
    if gradient & Mark.WEIGHT or (not gradient and report.context.alone):
        report.fault(
            behaviour,
            fact.backward.function.header,
            ZERO.format(cell=fact.owner.class_name),
            [(trained[0].site, WEIGHT_USED)],
            at_most=Severity.WARNING if gradient else Severity.INFORMATION,
        )


def _check_unlisted(fact: BackwardEvaluated, trained: list[WeightUse], report: Report) -> None:
    count = len(fact.backward.names) - 2
    giving = [
        r for r in fact.returns if has_weight_part(r) or len(items_of(r.value) or ()) > count > 0
    ]
    if not giving or giving[0].site is None or report.holds(behaviours.WEIGHT_GRADIENTS_RETURNED):
        _report_zeros(fact, trained, report, behaviours.ALWAYS_WRONG)
        return
    related = [(trained[0].site, WEIGHT_USED)]
    report.fault(
        behaviours.ALWAYS_WRONG, giving[0].site, NOT_LISTED, related, [_list_weights(trained)]
    )


def _list_weights(trained: list[WeightUse]) -> Fix | None:
    origins = [use.parameter.origin if use.parameter else None for use in trained]
    statements = [statement_at(origin) if origin else None for origin in dict.fromkeys(origins)]
    known = sorted((s for s in statements if s is not None), key=lambda s: s.node.start)
    targets = [s.at(t) for s in known for t in targets_of(s.node) if isinstance(t, tree.Attribute)]
    if len(targets) != len(statements) or len({target.source for target in targets}) != 1:
        return None
    owner = targets[0].at(tree.children(targets[0].node)[0]).text
    line = f"{owner}.internal_params = [{listed(target.text for target in targets)}]"
    return Fix(SET_INTERNAL, add_after(known[-1], line))


def _check_listed(
    fact: BackwardEvaluated, internal: Value, trained: list[WeightUse], report: Report
) -> None:
    _report_zeros(fact, trained, report, behaviours.WEIGHT_GRADIENTS_RETURNED)
    weights = items_of(internal)
    for returned in fact.returns:
        items = items_of(returned.value)
        if items is None or weights is None or fact.inputs is None or returned.site is None:
            continue
        if has_weight_part(returned):
            is_malformed = isinstance(items[1], TupleValue)
        else:
            is_malformed = len(items) < len(fact.inputs) + len(weights)
        if is_malformed:
            fix = _as_dict(returned, internal)
            report.fault(
                behaviours.WEIGHT_GRADIENTS_MALFORMED, returned.site, MALFORMED, fixes=[fix]
            )


def _as_dict(returned: Returned, internal: Value) -> Fix | None:
    sites, weights = item_sites(returned), internal.origin
    if not has_weight_part(returned) or sites is None or weights is None:
        return None
    if not (isinstance(sites[1].node, tree.Display) and isinstance(weights.node, tree.Display)):
        return None
    keys, gradients = weights.node.items, sites[1].node.items
    if len(keys) != len(gradients) or not all(isinstance(key, tree.Attribute) for key in keys):
        return None
    return Fix(USE_DICT, transform(sites[1], "as_dict", *(weights.at(key).text for key in keys)))
