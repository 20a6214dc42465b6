"""An optimizer gets a Parameter twice, or two Parameters with one name.

Groups must not overlap. Names are paths from the outermost Cell, so networks that were built
apart each have their own `0.weight`. Hold them in one Cell or `nn.CellList`, or call
`update_parameters_name("prefix.")` on each, before the optimizer is made.

Bad:

    encoder, decoder = nn.Dense(4, 2), nn.Dense(2, 4)
    optimizer = nn.Adam(encoder.trainable_params() + decoder.trainable_params())

Good:

    encoder, decoder = nn.Dense(4, 2), nn.Dense(2, 4)
    optimizer = nn.Adam(nn.CellList([encoder, decoder]).trainable_params())
"""

from __future__ import annotations

from collections.abc import Iterable

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.training import OptimizerMade
from msls.interpreter.state.parameters import Identity, identity_of
from msls.interpreter.state.training import entry, group_dicts
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import label, raises
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import items_of

RULE = Rule(
    "MS656",
    "repeated-parameter",
    __doc__,
    """优化器两次得到同一个 Parameter，或者得到两个同名的 Parameter。

分组之间不能重叠。名字是 Parameter 在最外层 Cell 中的路径，因此分别构建的网络各有自己的
`0.weight`。请在创建优化器之前把它们放进同一个 Cell 或 `nn.CellList`，或者分别调用
`update_parameters_name("prefix.")`。
""",
)

TWICE = Text("the optimizer gets `{name}` twice", "优化器两次得到了 `{name}`")
OVERLAP = Text(
    "`{name}` is in both group {first} and group {second}",
    "`{name}` 同时属于第 {first} 个和第 {second} 个分组",
)
SAME_NAME = Text(
    "two of these Parameters are named `{name}`; hold their networks in one Cell, or give each a "
    "prefix with `update_parameters_name`",
    "这些 Parameter 中有两个都叫 `{name}`；请把它们所在的网络放进同一个 Cell，"
    "或者用 `update_parameters_name` 分别加上前缀",
)
MADE = Text("one of them is made here", "其中一个在此处创建")


@RULE.on(OptimizerMade)
def check_optimizer(fact: OptimizerMade, report: Report) -> None:
    groups = group_dicts(fact.params)
    lists = [entry(group, "params") for group in groups] if groups else [fact.params]
    first_in: dict[Identity, int] = {}
    for place, weights in enumerate(lists):
        for weight in _known(items_of(weights) or ()):
            if weight in first_in:
                first = first_in[weight]
                message = (TWICE if first == place else OVERLAP).format(
                    name=label(report, weight), first=first, second=place
                )
                # Only an optimizer that keeps a state for each Parameter minds it in a plain list.
                if groups or not fact.api.endswith(".Optimizer"):
                    raises(report, fact.place, message)
                return
            first_in[weight] = place
    _check_names(first_in, fact.place, report)


@RULE.on(BuiltinCalled, ["mindspore.ParameterTuple"])
def check_tuple(fact: BuiltinCalled, report: Report) -> None:
    """Names that are given in one Cell's own code are MS356's."""
    weights = dict.fromkeys(_known(items_of(fact.call.get(0, "iterable")) or ()))
    _check_names([each for each in weights if each.owner], fact.call.site, report)


def _known(values: Iterable[Value]) -> Iterable[Identity]:
    return filter(None, map(identity_of, values))


def _check_names(weights: Iterable[Identity], site: Site, report: Report) -> None:
    named: dict[str, Identity] = {}
    for weight in weights:
        name = report.query.name_of(weight.tensor)
        if name is not None and (first := named.setdefault(name, weight)) is not weight:
            notes = [(first.origin, MADE), (weight.origin, MADE)]
            raises(report, site, SAME_NAME.format(name=name), notes)
            return
