"""`nn.Dropout(0.1)` keeps a tenth of the values, and drops the rest.

The first parameter is `keep_prob`, the opposite of PyTorch's `p`. The rule reports a number below a
half that is given by position. Write `keep_prob=` if it is meant.

Bad:

    drop = nn.Dropout(0.1).set_train()
    assert (drop(Tensor(np.ones(1000, np.float32))).asnumpy() == 0).mean() < 0.5

Good:

    drop = nn.Dropout(p=0.1).set_train()
    assert (drop(Tensor(np.ones(1000, np.float32))).asnumpy() == 0).mean() < 0.5

Fix: Passes the number as `p`. It is unsafe, as it changes what the model computes.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, surround
from msls.fixes.statements import scope_at
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.behaviours import ALWAYS_RAISES, ALWAYS_WRONG
from msls.knowledge.traits import apis_where, traits_of
from msls.rules.common.naming_conventions import names_keep_rate
from msls.rules.common.unused import is_kept_unused
from msls.rules.finding import Severity
from msls.rules.pytorch._shared import small_fraction
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, WRITE, quoted, short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site

RULE = Rule(
    "MS725",
    "dropout-keeps",
    __doc__,
    """`nn.Dropout(0.1)` 只保留十分之一的值，其余全部丢弃。

第一个参数是 `keep_prob`，与 PyTorch 的 `p` 含义相反。此规则报告按位置传入且小于 0.5 的数。
若确属本意，请写明 `keep_prob=`。

Fix: 改为以 `p` 传入。这会改变模型的计算结果，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "the first argument of `{api}` is `keep_prob`, so this drops {share} of the values",
    "`{api}` 的第一个参数是 `keep_prob`，因此这会丢弃 {share} 的值",
)
NEVER_DROPS = Text(
    "this `{api}` is made where it is called, so it is never in training and drops nothing",
    "这个 `{api}` 在调用处才创建，因此从不处于训练状态，不会丢弃任何值",
)
ZERO = Text(
    "the first argument of `{api}` is `keep_prob`, which cannot be 0",
    "`{api}` 的第一个参数是 `keep_prob`，不能为 0",
)


@RULE.on(BuiltinCalled, apis_where(lambda traits: traits.first_is_keep_prob))
def check(fact: BuiltinCalled, report: Report) -> None:
    call, api = fact.call, short_name(fact.name)
    value, site = call.get(0), call.site_of(0)
    kept, is_layer = small_fraction(value, site), traits_of(fact.name).is_layer
    if value is None or site is None or kept is None or (kept and _is_named_for_keeping(site)):
        return
    if is_layer and call.get(1, "p") is not None:
        return
    if is_layer and kept and (_is_only_called(call.site) or _is_made_in_construct(report)):
        report.add(Severity.INFORMATION, call.site, NEVER_DROPS.format(api=api))
        return
    before = "p=" if is_layer else "1 - "
    fix = Fix(WRITE.format(text=before + quoted(site)), surround(site, before, ""))
    message = (MESSAGE if kept else ZERO).format(api=api, share=f"{100 - 100 * kept:g}%")
    behaviour = ALWAYS_WRONG if kept else ALWAYS_RAISES
    is_harmless = kept and is_kept_unused(call.site, report.query)
    at_most = Severity.INFORMATION if is_harmless else Severity.ERROR
    report.fault(behaviour, site, message, [(value.origin, VALUE_COMES_FROM)], [fix], at_most)


def _is_made_in_construct(report: Report) -> bool:
    """Anew in each call, and so after any `set_train` but one that is called right there."""
    function = report.query.frame.function
    if function is None or function.name != "construct":
        return False
    return "set_train" not in function.index.attribute_reads


def _is_only_called(made: Site) -> bool:
    """Whether no Cell gets the layer, and so no `set_train` reaches it."""
    scope = scope_at(made)
    holder = scope.parent_of(made.node)
    if not isinstance(holder, tree.Assign) or not isinstance(scope.node, tree.FunctionDef):
        return scope.is_called(made.node)
    reads = [
        made.source.index.references(target.id, scope) if isinstance(target, tree.Name) else []
        for target in holder.targets
    ]
    return all(each and all(map(scope.is_called, each)) for each in reads)


def _is_named_for_keeping(site: Site) -> bool:
    """A convention, which only withholds a warning: `nn.Dropout(keep_prob)` is meant."""
    node = site.node.index if isinstance(site.node, tree.Subscript) else site.node
    if isinstance(node, tree.Call) and node.arguments:
        node = node.arguments[0].value
    name = node.value if isinstance(node, tree.Constant) else getattr(node, "id", None)
    return names_keep_rate(str(node.name if isinstance(node, tree.Attribute) else name))
