"""A function, layer or Primitive is deprecated, and a later release may remove it.

It still works, so this is information.

Bad:

    print(ops.TensorAdd()(Tensor([1.0]), Tensor([2.0])))

Good:

    print(ops.Add()(Tensor([1.0]), Tensor([2.0])))

Fix: Writes the substitute that MindSpore names, if it takes as many arguments. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.api.tables import releases_where, shipped
from msls.rules.api._renaming import renamed, substitute_of, takes_the_same
from msls.rules.api._shared import USE, judge_symbol, own_symbol, whose
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, last_name, short_name
from msls.syntax import tree
from msls.text.language import Text, joined

RULE = Rule(
    "MS708",
    "deprecated",
    __doc__,
    """该函数、层或 Primitive 已弃用，之后的版本可能将其移除。

它目前仍然可用，因此只是提示信息。

Fix: 参数个数相同时，改为 MindSpore 指明的替代接口。这是不安全的修复。
""",
)

DEPRECATED = Text("`{api}` is deprecated", "`{api}` 已弃用")
SINCE = Text("`{api}` is deprecated since {since}", "`{api}` 自 {since} 起已弃用")
GONE = Text("it is gone from {releases}", "在 {releases} 中已被移除")


@RULE.on(BuiltinCalled, whose(lambda symbol: symbol.deprecation))
def check(fact: BuiltinCalled, report: Report) -> None:
    name, node = fact.name, fact.call.site.node
    occasion = (name, fact.call.site, report.context)
    if report.query.release.guessed or occasion in report.memory:
        return
    report.memory[occasion] = None
    verdict = judge_symbol(report, name, lambda symbol: symbol.deprecation is not None)
    if verdict is None or not isinstance(node, tree.Call):
        return
    deprecation = own_symbol(report, name).deprecation
    since = deprecation and deprecation.since
    parts = [(SINCE if since else DEPRECATED).format(api=short_name(name), since=since)]
    later = [table for v, table in shipped().items() if v > report.query.release.version]
    if gone := releases_where(lambda table: table in later and table.symbol(name) is None):
        parts.append(GONE.format(releases=gone))
    site, fix = fact.call.site.at(node.function), None
    if substitute := substitute_of(name, report):
        parts.append(USE.format(name=short_name(substitute)))
        module, _, last = name.rpartition(".")
        is_named = isinstance(node.function, tree.Attribute) and node.function.name == last
        if is_named and takes_the_same(report, name, substitute):
            # The module as it is written may lack the substitute, so it is spelt anew.
            change = renamed(report, site, f"{module}.{last}", substitute)
            fix = Fix(WRITE.format(text=short_name(substitute)), change)
    report.add(Severity.INFORMATION, last_name(site), joined(parts, Text("; ", "；")), fixes=[fix])
