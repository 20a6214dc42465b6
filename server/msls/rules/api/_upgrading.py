"""For a name or a keyword of an older release, the rewrite that keeps the numbers."""

from __future__ import annotations

from typing import NamedTuple

from msls.fixes import arguments
from msls.fixes.fix import Fix, combine, replace
from msls.fixes.statements import enclosing
from msls.fixes.upgrades import resize, transforms
from msls.fixes.upgrades.importing import with_targets
from msls.interpreter.facts.api import BuiltinCalled, MemberMissing, NameMissing
from msls.knowledge import upgrades
from msls.knowledge.api import Api
from msls.knowledge.api.tables import shipped
from msls.rules.api._renaming import renamed
from msls.rules.api._shared import USE
from msls.rules.common.arguments import keyword_site
from msls.rules.report import Note, Report
from msls.rules.wording import WRITE, short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.objects import Instance

RESIZE = Text(
    "use `ops.ResizeBilinearV2()(x, size)`; `ops.interpolate` samples at other places",
    "请改用 `ops.ResizeBilinearV2()(x, size)`；`ops.interpolate` 的采样位置不同",
)
RESIZE_FIX = Text("resize with `ops.ResizeBilinearV2`", "改用 `ops.ResizeBilinearV2` 缩放")
UNIFIED_FIX = Text("move this file to the unified transforms", "将此文件迁移到统一的数据变换")
BY_HAND = Text(
    "this has no equal there that msls can write, so move the file by hand",
    "msls 无法为此处写出等价的代码，请手动迁移此文件",
)
CALLED = Text("it is now called `{name}`", "现在应写作 `{name}`")
NOT_NEEDED = Text("it has no bearing on the result", "它不影响结果")
REMOVE = Text("remove `{name}`", "删除 `{name}`")


class Upgrade(NamedTuple):
    advice: Text
    fix: Fix
    related: tuple[Note, ...] = ()


def of_name(fact: NameMissing, report: Report) -> Upgrade | None:
    api, site = report.query.api, fact.site
    path = f"{fact.module}.{fact.name}"
    if path in upgrades.OLD_TRANSFORM_MODULES:
        change, obstacle = site.source.derived(transforms.unified)
        fix = Fix(UNIFIED_FIX, change, safe=True)
        return Upgrade(USE.format(name=short_name(fact.module)), fix, ((obstacle, BY_HAND),))
    if isinstance(site.node, tree.ImportFrom):
        return _of_moved_module(api, site, site.node)
    old = _formerly(fact.module, fact.name)
    if old in (resize.OLD_PRIMITIVE, resize.OLD_LAYER) and api.surely_has(resize.NEW_PRIMITIVE):
        change = resize.rewritten_resize(api, site, old)
        return Upgrade(RESIZE, Fix(RESIZE_FIX, change, safe=True))
    if (moved := _moved(api, fact.module, fact.name)) is None:
        return None
    target, is_proved = moved
    statement = next((n for n in enclosing(site) if isinstance(n, tree.ImportFrom)), None)
    change = renamed(report, site, fact.module, target)
    if change is None and statement and isinstance(site.node, tree.Alias):
        change = with_targets(site.at(statement), {site.node: target})
    fix = Fix(WRITE.format(text=short_name(target)), change, is_proved)
    return Upgrade(USE.format(name=short_name(target)), fix)


def _formerly(module: str, name: str) -> str:
    """Its canonical name in the releases that had it."""
    homes = (table.homes_in(module).get(name) for table in shipped().values())
    return f"{next(filter(None, homes), module)}.{name}"


def _moved(api: Api, module: str, name: str) -> tuple[str, bool] | None:
    """Where it is now, and whether that is proved to be the same."""
    old = _formerly(module, name)
    if target := upgrades.MOVED_BEFORE_2_0.get(old):
        return target, False
    for was, now in upgrades.MODULES_MOVED_BEFORE_2_0.items():
        if f"{module}.".startswith(f"{was}.") and api.surely_has(f"{now}.{name}"):
            return f"{now}.{name}", False
    target = upgrades.SAME_UNDER_NEW_NAME.get(old, old)
    # A private module may have no list of names.
    is_there = api.surely_has(target) or (target != old and "._" in target)
    is_there = is_there and not api.missing_part(target.rpartition(".")[0])
    return (target, True) if is_there and target != f"{module}.{name}" else None


def _of_moved_module(api: Api, site: Site, statement: tree.ImportFrom) -> Upgrade | None:
    moves = {alias: _moved(api, statement.module, alias.name) for alias in statement.aliases}
    found = {alias: move for alias, move in moves.items() if move}
    if len(found) < len(moves):
        return None
    targets = {alias: target for alias, (target, _) in found.items()}
    names = "`, `".join(targets.values())
    is_proved = all(is_proved for _, is_proved in found.values())
    fix = Fix(WRITE.format(text=names), with_targets(site, targets), is_proved)
    return Upgrade(USE.format(name=names), fix)


def of_member(fact: MemberMissing, report: Report) -> Upgrade | None:
    """Every Cell had a `cast`, which many networks use as if it were their own."""
    site = fact.site
    if fact.name != "cast" or not isinstance(fact.receiver, Instance):
        return None
    if not isinstance(site.node, tree.Attribute) or not tree.dotted_name(site.node):
        return None
    cast = report.spell(site, "mindspore.ops.cast")
    change = combine(replace(site, cast.text), cast.import_change)
    return Upgrade(USE.format(name="ops.cast"), Fix(WRITE.format(text="ops.cast"), change, True))


def of_keyword(fact: BuiltinCalled, name: str, accepted: set[str]) -> Upgrade | None:
    """All old keywords of the call change at once, as an overload may take only all or none."""
    call, known = fact.call, upgrades.NEW_KEYWORDS.get(fact.name, {})
    if name not in known:
        return None
    if (new := known[name]) is None:
        fix = Fix(REMOVE.format(name=name), arguments.remove_argument(call, name), safe=True)
        return Upgrade(NOT_NEEDED, fix)
    if new not in accepted or new in call.keywords:
        return None
    renames = ((old, known.get(old) or "") for old in call.keywords)
    changes = (replace(keyword_site(call, old), now) for old, now in renames if now in accepted)
    return Upgrade(CALLED.format(name=new), Fix(WRITE.format(text=new), combine(*changes), True))
