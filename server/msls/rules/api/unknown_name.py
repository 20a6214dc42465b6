"""A module of MindSpore has no such name: it is misspelt, removed, too new or PyTorch's.

The message names the releases that have it, and the substitute or the nearest name. The rule is
silent behind `hasattr`, a version test or a `try` that catches the error, and where a file that
is linked to this one by imports sets the name.

Bad:

    class Doubler(nn.Module):
        def construct(self, x):
            return x * 2

Good:

    class Doubler(nn.Cell):
        def construct(self, x):
            return x * 2

Fix: Writes the substitute or the nearest name. It is unsafe, as defaults may differ. For a name of
an older release, a [rewrite](upgrading.md) that is proved to keep the numbers is safe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix
from msls.interpreter.facts.api import NameMissing
from msls.knowledge.api import lacks, lacks_submodule
from msls.knowledge.api.tables import Table, shipped
from msls.knowledge.renames import NAMES, public_name
from msls.rules.api import _upgrading
from msls.rules.api._renaming import renamed, substitute_of, takes_the_same
from msls.rules.api._shared import DID_YOU_MEAN, USE, judge, nearest, tell
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, last_name, short_name
from msls.text.language import Text

RULE = Rule(
    "MS701",
    "unknown-name",
    __doc__,
    """MindSpore 的模块中没有这个名字：它拼写有误、已被移除、版本太新，或是 PyTorch 的写法。

消息会列出含有该名字的版本，以及替代接口或最接近的名字。位于 `hasattr`、版本判断或会捕获该错误的
`try` 之后，或有导入关系的文件设置了该名字时，此规则不报告。

Fix: 改为替代接口或最接近的名字。默认值可能不同，因此是不安全的修复。对旧版本的名字，
已证明数值不变的[改写](upgrading.md)是安全的修复。
""",
)

NO_NAME = Text("`{module}` has no `{name}`", "`{module}` 没有 `{name}`")
NO_MODULE = Text("`{module}` has no module `{name}`", "`{module}` 没有模块 `{name}`")

_USUAL_MODULES = ("mindspore", "mindspore.ops", "mindspore.nn", "mindspore.train")


@RULE.on(NameMissing)
def check(fact: NameMissing, report: Report) -> None:
    module, name, public = fact.module, fact.name, public_name(fact.module)
    is_absent = lacks_submodule if fact.is_submodule else lacks

    def has_it(table: Table) -> bool:
        listed = table.submodules_of if fact.is_submodule else table.names_in
        return name in (listed(module) or listed(public) or ())

    verdict = judge(report, lambda table: is_absent(table, module, name), has_it)
    if verdict is None or report.context.caught:
        return
    written = module if module in fact.site.source.text else public
    claim = (NO_MODULE if fact.is_submodule else NO_NAME).format(module=written, name=name)
    if upgrade := _upgrading.of_name(fact, report):
        site = last_name(fact.site)
        tell(report, verdict, site, claim, upgrade.advice, [upgrade.fix], upgrade.related)
        return
    advice, target = _way_out(fact, report, is_misspelt=not verdict.elsewhere)
    fix = None
    if target is not None:
        change = renamed(report, fact.site, module, target)
        fix = Fix(WRITE.format(text=short_name(target)), change)
    tell(report, verdict, last_name(fact.site), claim, advice, [fix])


def _use(substitute: str, missing: str) -> Text:
    """In full, where the short name is the very one that is missing."""
    short = short_name(substitute)
    return USE.format(name=substitute if short == missing else short)


def _way_out(
    fact: NameMissing, report: Report, is_misspelt: bool
) -> tuple[Text | None, str | None]:
    """What to say, and the name that can take its place, if one can."""
    api, module, name = report.query.api, fact.module, fact.name
    homes = (table.homes_in(module).get(name) for table in shipped().values())
    old = f"{next(filter(None, homes), module)}.{name}"
    if (known := NAMES.get(old)) and (known.name is None or api.surely_has(known.name)):
        return known.advice or _use(known.name or "", name), known.name
    if substitute := substitute_of(old, report):
        is_drop_in = takes_the_same(report, old, substitute)
        return _use(substitute, name), substitute if is_drop_in else None
    listed = (api.witnesses[0].submodules_of if fact.is_submodule else api.witnesses[0].names_in)(
        module
    )
    close = nearest(name, listed or ()) if is_misspelt else None
    moved = (f"{home}.{name}" for home in _USUAL_MODULES)
    target = next((each for each in moved if api.surely_has(each) and api.symbol(each)), None)
    if target and (close or "").lower() != name.lower():
        return DID_YOU_MEAN.format(name=target), None if fact.is_submodule else target
    if close:
        return DID_YOU_MEAN.format(name=close), None if fact.is_submodule else f"{module}.{close}"
    return None, None
