"""Mixed precision is set up with a level, lists or a scale that MindSpore does not take.

A level is `O0` to `O3`, with the capital letter O, or `auto`. `custom_mixed_precision` takes
exactly one of its two lists. `TrainOneStepWithLossScaleCell` takes a manager's update Cell, not
the manager.

Bad:

    net = ms.amp.auto_mixed_precision(nn.Dense(3, 2), "02")

Good:

    net = ms.amp.auto_mixed_precision(nn.Dense(3, 2), "O2")

Fix: Corrects the level, or asks the manager for its Cell. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.expressions import with_string, with_suffix
from msls.fixes.fix import Fix
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge import training
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import RENAME, raises
from msls.rules.wording import VALUE_COMES_FROM, listed
from msls.text.language import Text
from msls.values.objects import Instance, ListValue
from msls.values.plain import NONE, as_str, is_none

RULE = Rule(
    "MS672",
    "mixed-precision",
    __doc__,
    """混合精度的级别、名单或缩放方式不符合 MindSpore 的要求。

级别是 `O0` 到 `O3`（大写字母 O）或 `auto`。`custom_mixed_precision` 的两个名单必须恰好给出一个。
`TrainOneStepWithLossScaleCell` 接受管理器的更新 Cell，而不是管理器本身。

Fix: 改正级别，或者从管理器取得它的 Cell。这是不安全的修复。
""",
)

LEVEL = Text('"{given}" is none of the levels {levels}', '"{given}" 不是 {levels} 中的任何一个级别')
LISTS = Text(
    "`custom_mixed_precision` takes either `white_list` or `black_list`",
    "`custom_mixed_precision` 的 `white_list` 和 `black_list` 必须恰好给出一个",
)
MANAGER = Text(
    "`scale_sense` takes a Tensor or an update Cell, not the manager",
    "`scale_sense` 需要 Tensor 或更新 Cell，而不是管理器",
)
ASK = Text("call `get_update_cell()`", "调用 `get_update_cell()`")


@RULE.on(BuiltinCalled, training.TAKE_A_LEVEL)
def check_level(fact: BuiltinCalled, report: Report) -> None:
    place = training.TAKE_A_LEVEL[fact.name]
    level, site = fact.call.get(*place), fact.call.site_of(*place)
    given, levels = as_str(level), training.PRECISION_LEVELS
    if level and site and given is not None and given not in levels:
        meant = f"O{given[-1:]}"
        fix = Fix(RENAME.format(name=meant), with_string(site, meant)) if meant in levels else None
        message = LEVEL.format(given=given, levels=listed(levels))
        raises(report, site, message, [(level.origin, VALUE_COMES_FROM)], [fix])


@RULE.on(BuiltinCalled, ["mindspore.amp.custom_mixed_precision"])
def check_lists(fact: BuiltinCalled, report: Report) -> None:
    lists = [fact.call.get(None, name) or NONE for name in ("white_list", "black_list")]
    is_plain = len(fact.call.positional) == 1
    if is_plain and (all(map(is_none, lists)) or all(isinstance(v, ListValue) for v in lists)):
        raises(report, fact.call.site, LISTS)


@RULE.on(BuiltinCalled, [training.SCALED_TRAIN_STEP])
def check_scale(fact: BuiltinCalled, report: Report) -> None:
    scale, site = fact.call.get(2, "scale_sense"), fact.call.site_of(2, "scale_sense")
    managers = (training.FIXED_LOSS_SCALE, training.DYNAMIC_LOSS_SCALE)
    if site and isinstance(scale, Instance) and any(map(scale.is_a, managers)):
        raises(report, site, MANAGER, (), [Fix(ASK, with_suffix(site, ".get_update_cell()"))])
