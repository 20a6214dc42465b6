"""A group of Parameters is not written as the optimizers of `mindspore.nn` need it.

A group has `params`, and may have `lr`, `weight_decay` and `grad_centralization`. A dict with only
`order_params` lists all Parameters of the groups. Lists of rates must be equally long.

Bad:

    net = nn.Dense(3, 2)
    optimizer = nn.SGD([{"params": net.trainable_params(), "learning_rate": 0.5}])

Good:

    net = nn.Dense(3, 2)
    optimizer = nn.SGD([{"params": net.trainable_params(), "lr": 0.5}])

Fix: Corrects a misspelt key. It is unsafe.
"""

from __future__ import annotations

from collections.abc import Sequence

from msls.fixes.expressions import with_string
from msls.fixes.fix import Fix
from msls.interpreter.facts.training import OptimizerMade
from msls.interpreter.state.cells import is_parameter
from msls.interpreter.state.parameters import identities_of
from msls.interpreter.state.training import entry, group_dicts, rate_count, setting
from msls.knowledge.training import GROUP_KEYS, OPTIMIZERS
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import RENAME, entry_site, label, nearest, raises, suggesting
from msls.rules.wording import kind_of, listed
from msls.text.language import Text
from msls.values.base import Value
from msls.values.objects import DictValue, ListValue, items_of
from msls.values.plain import as_str, is_none, scalar_kind
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS657",
    "parameter-group",
    __doc__,
    """参数分组的写法不符合 `mindspore.nn` 优化器的要求。

分组必须有 `params`，还可以有 `lr`、`weight_decay` 和 `grad_centralization`。只含 `order_params`
的字典要列出各分组的全部 Parameter。各个学习率列表必须等长。

Fix: 改正拼错的键。这是不安全的修复。
""",
)

KEY = Text("a group takes no `{key}`, only {keys}", "分组不接受 `{key}`，只接受 {keys}")
NO_PARAMS = Text("this group has no `params`", "这个分组没有 `params`")
ORDER_APART = Text(
    "`order_params` needs a dict of its own", "`order_params` 必须单独放在一个字典里"
)
ORDER_LACKS = Text("`order_params` lacks `{name}`", "`order_params` 中缺少 `{name}`")
ORDER_EXCEEDS = Text(
    "`order_params` lists `{name}`, which is in no group",
    "`order_params` 中的 `{name}` 不属于任何分组",
)
NOT_A_LIST = Text(
    "`params` takes a list of Parameters, not one Parameter",
    "`params` 需要 Parameter 的列表，而不是单个 Parameter",
)
NOT_A_PARAMETER = Text(
    "an optimizer takes only Parameters, but one of these is {kind}",
    "优化器只接受 Parameter，但其中有一个是{kind}",
)
MIXED = Text(
    "an optimizer takes either Parameters or groups, not both",
    "优化器只接受 Parameter 或分组中的一种，不能混用",
)
RATES = Text(
    "the lists of learning rates must be equally long, but have {one} and {other} items",
    "各个学习率列表必须等长，但它们分别有 {one} 项和 {other} 项",
)
_OTHER_NAMES = {"learning_rate": "lr", "parameters": "params", "decay": "weight_decay"}


@RULE.on(OptimizerMade)
def check(fact: OptimizerMade, report: Report) -> None:
    if fact.api not in OPTIMIZERS:
        return
    items = items_of(fact.params) or ()
    if any(isinstance(item, DictValue) for item in items) and any(map(is_parameter, items)):
        raises(report, fact.place, MIXED)
    elif groups := group_dicts(fact.params):
        are_sound = [_check_group(group, fact, report) for group in groups]
        if all(are_sound):
            _check_order(groups, fact, report)
        rates = [setting(fact.optimizer, "learning_rate"), *(entry(g, "lr") for g in groups)]
        if len(counts := sorted(set(filter(None, map(rate_count, rates))))) > 1:
            raises(report, fact.place, RATES.format(one=counts[0], other=counts[-1]))


def _check_group(group: DictValue, fact: OptimizerMade, report: Report) -> bool:
    """Whether it is sound."""
    keys = [name for key, _ in group.content.pairs.values() if (name := as_str(key))]
    site, weights = group.origin or fact.place, entry(group, "params")
    wrong = next((key for key in keys if key not in GROUP_KEYS), None)
    stray = next(filter(_is_no_parameter, items_of(weights) or ()), None)
    fix = None
    if wrong is not None:
        near = _OTHER_NAMES.get(wrong) or nearest(wrong, GROUP_KEYS)
        written = entry_site(group, wrong, of_key=True)
        message = suggesting(KEY.format(key=wrong, keys=listed(GROUP_KEYS)), near)
        site = written or site
        fix = Fix(RENAME.format(name=near), with_string(written, near)) if near else None
    elif "order_params" in keys:
        if len(keys) == 1:
            return True
        message = ORDER_APART
    elif weights is None:
        message = NO_PARAMS
    elif is_parameter(weights):
        site, message = entry_site(group, "params") or site, NOT_A_LIST
    elif stray is not None:
        site = entry_site(group, "params") or site
        message = NOT_A_PARAMETER.format(kind=kind_of(stray))
    else:
        return True
    raises(report, site, message, (), [fix])
    return False


def _is_no_parameter(value: Value) -> bool:
    if isinstance(value, Tensor):
        return value.role in (Role.DATA, Role.NUMPY)
    return isinstance(value, ListValue) or is_none(value) or scalar_kind(value) is not None


def _check_order(groups: Sequence[DictValue], fact: OptimizerMade, report: Report) -> None:
    ordering = [group for group in groups if entry(group, "order_params")]
    lists = [identities_of(entry(group, "params")) for group in groups if group not in ordering]
    order = identities_of(entry(ordering[-1], "order_params")) if ordering else None
    if not order or None in lists:
        return
    grouped = [weight for weights in lists for weight in weights or ()]
    site = entry_site(ordering[-1], "order_params") or fact.place
    for message, some, others in ((ORDER_LACKS, grouped, order), (ORDER_EXCEEDS, order, grouped)):
        if odd := [weight for weight in some if weight not in others]:
            raises(report, site, message.format(name=label(report, odd[0])))
            return
