"""The third argument of `nn.Dense` is `weight_init`, not PyTorch's `bias`.

`nn.Dense(3, 2, False)` has a bias, and weights that are all 0.

Bad:

    assert not nn.Dense(3, 2, False).has_bias

Good:

    assert not nn.Dense(3, 2, has_bias=False).has_bias

Fix: Passes the flag as `has_bias`. It is unsafe, as it changes the weights.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, surround
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.knowledge.traits import apis_where
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, quoted
from msls.text.language import Text
from msls.values.plain import scalar_kind

RULE = Rule(
    "MS728",
    "dense-bias",
    __doc__,
    """`nn.Dense` 的第三个参数是 `weight_init`，而不是 PyTorch 的 `bias`。

`nn.Dense(3, 2, False)` 仍带有偏置，且权重全为 0。

Fix: 改为以 `has_bias` 传入。这会改变权重，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "this argument of `nn.Dense` is `weight_init`, so it fills the weights; write `has_bias=`",
    "`nn.Dense` 的这个参数是 `weight_init`，会被用来填充权重；请写明 `has_bias=`",
)


@RULE.on(BuiltinCalled, apis_where(lambda traits: traits.third_is_weight_init))
def check(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    if scalar_kind(call.get(2)) == "bool":
        site = call.site_of(2)
        can_name = site and len(call.positional) == 3 and "has_bias" not in call.keywords
        change = surround(site, "has_bias=", "") if site and can_name else None
        fix = Fix(WRITE.format(text=f"has_bias={quoted(site or call.site)}"), change)
        report.fault(ALWAYS_WRONG, site or call.site, MESSAGE, fixes=[fix])
