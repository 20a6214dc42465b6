"""A batch norm's `momentum` is small, as PyTorch's is.

In MindSpore it is the weight of the old statistics, so PyTorch's 0.1 is 0.9. With 0.1 the running
mean follows the last batch, and evaluation suffers. The layers of `mint.nn` take PyTorch's value.
With `use_batch_statistics` the statistics are frozen or never read, and the rule is silent.

Bad:

    norm = nn.BatchNorm2d(1, momentum=0.1).set_train()
    norm(Tensor(np.ones((2, 1, 2, 2), np.float32))).asnumpy()
    assert norm.moving_mean.asnumpy()[0] < 0.5

Good:

    norm = nn.BatchNorm2d(1, momentum=0.9).set_train()
    norm(Tensor(np.ones((2, 1, 2, 2), np.float32))).asnumpy()
    assert norm.moving_mean.asnumpy()[0] < 0.5

Fix: Subtracts the value from 1. It is unsafe, as it changes training.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.fixes.statements import scope_at
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.knowledge.traits import apis_where
from msls.rules.common.arguments import argument
from msls.rules.common.unused import is_kept_unused
from msls.rules.finding import Severity
from msls.rules.pytorch._shared import small_fraction
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, WRITE, short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.plain import Const

RULE = Rule(
    "MS726",
    "batch-norm-momentum",
    __doc__,
    """批归一化的 `momentum` 像 PyTorch 中那样取了很小的值。

在 MindSpore 中它是旧统计量的权重，因此 PyTorch 的 0.1 应写作 0.9。取 0.1 时，滑动均值几乎只跟随
最后一个批次，推理精度会下降。`mint.nn` 的层则使用 PyTorch 的取值。
指定 `use_batch_statistics` 时统计量不再更新或不会被读取，此规则不报告。

Fix: 改为 1 减去该值。这会改变训练过程，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "the `momentum` of `{api}` weighs the old statistics; PyTorch's {given} is {right} here",
    "`{api}` 的 `momentum` 是旧统计量的权重；PyTorch 的 {given} 在此应写作 {right}",
)


@RULE.on(BuiltinCalled, apis_where(lambda traits: traits.momentum_weighs_the_old))
def check(fact: BuiltinCalled, report: Report) -> None:
    symbol = report.query.api.symbol(fact.name)
    value, site = argument(fact, symbol, "momentum") if symbol else (None, None)
    given = small_fraction(value, site)
    if value is None or site is None or not given:
        return
    from_batch, _ = argument(fact, symbol, "use_batch_statistics") if symbol else (None, None)
    if isinstance(from_batch, Const) and isinstance(from_batch.value, bool):
        return
    right = f"{1 - given:.10g}"
    text = right if isinstance(site.node, tree.Constant) else f"1 - {site.text}"
    is_simple = isinstance(site.node, (tree.Constant, tree.Name, tree.Attribute, tree.Subscript))
    fix = Fix(WRITE.format(text=text), replace(site, text) if is_simple else None)
    message = MESSAGE.format(api=short_name(fact.name), given=given, right=right)
    is_unused = is_kept_unused(fact.call.site, report.query)
    at_most = Severity.INFORMATION if is_unused or _is_set_later(site) else Severity.WARNING
    report.fault(ALWAYS_WRONG, site, message, [(value.origin, VALUE_COMES_FROM)], [fix], at_most)


def _is_set_later(site: Site) -> bool:
    """Whether the file has a `layer.use_batch_statistics = ...`."""
    writes = site.source.index.attribute_writes("use_batch_statistics")
    return any(not scope_at(site.at(each)).is_on_first_parameter(each) for each, _, _ in writes)
