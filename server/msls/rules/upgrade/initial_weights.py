"""With `--upgrade-from`: a Dense or convolution layer starts from other weights than it did.

On 2.0 the weights were normal with a spread of 0.01, and the bias was zero. Now both are uniform,
and scaled by the number of inputs. A run from a checkpoint is the same, but training from scratch
takes another course. Ignore this rule if you load or set all weights, or want the new ones.

Bad:

    assert not nn.Dense(4, 2).bias.asnumpy().any()

Good:

    assert not nn.Dense(4, 2, weight_init="normal", bias_init="zeros").bias.asnumpy().any()

Fix: Writes the old initializers out. It is unsafe, as the new ones often train better.
"""

from __future__ import annotations

from msls.fixes.arguments import append_argument
from msls.fixes.fix import Fix
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.upgrades import LAYERS_WITH_NEW_INITIAL_WEIGHTS
from msls.rules.common.arguments import argument
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.upgrade._shared import old_default, tell
from msls.rules.wording import WRITE, short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.plain import Const

RULE = Rule(
    "MS733",
    "changed-initial-weights",
    __doc__,
    """使用 `--upgrade-from` 时：Dense 或卷积层的初始权重与以前不同。

在 2.0 上，权重服从标准差为 0.01 的正态分布，偏置为零。现在两者都服从均匀分布，并按输入个数缩放。
从检查点运行的结果不变，但从头训练的过程会不同。若会加载或设置全部权重，或想用新的初始值，请忽略此规则。

Fix: 写明旧的初始化方式。新的方式往往训练得更好，因此这是不安全的修复。
""",
)

MESSAGE = Text(
    "`{api}` started from `{settings}`, and now starts from values scaled by its inputs",
    "`{api}` 以前的初始值是 `{settings}`，现在则按输入个数缩放",
)


@RULE.on(BuiltinCalled, LAYERS_WITH_NEW_INITIAL_WEIGHTS)
def check(fact: BuiltinCalled, report: Report) -> None:
    site = fact.call.site
    symbol = report.query.upgrade_from and report.query.api.symbol(fact.name)
    if not symbol or not isinstance(site.node, tree.Call):
        return
    given, written = argument(fact, symbol, "has_bias")
    if written is None:
        has_bias = symbol.parameters[symbol.positions["has_bias"]].default
    else:
        # Another call of the function around it may well ask for a bias.
        has_bias = not (
            isinstance(written.node, tree.Constant) and isinstance(given, Const) and not given.value
        )
    parameters = ("weight_init", "bias_init") if has_bias else ("weight_init",)
    found = {name: old for name in parameters if (old := old_default(fact, name, report))}
    if found:
        settings = ", ".join(f"{name}={default}" for name, default in found.items())
        is_starred = any(each.star for each in site.node.arguments)
        fix = Fix(
            WRITE.format(text=settings), None if is_starred else append_argument(site, settings)
        )
        message = MESSAGE.format(api=short_name(fact.name), settings=settings)
        tell(report, site.at(site.node.function), message, [fix])
