"""Edits that put another of MindSpore's names in the place of one."""

from __future__ import annotations

from msls.fixes.expressions import token_between
from msls.fixes.fix import MaybeChange, combine, replace
from msls.fixes.imports import is_taken
from msls.fixes.statements import enclosing, scope_at
from msls.knowledge.api.tables import shipped
from msls.rules.report import Report
from msls.rules.wording import last_name
from msls.syntax import tree
from msls.values.base import Site


def takes_the_same(report: Report, old: str, new: str) -> bool:
    """Whether both need as many arguments, to be made and to be called."""

    def needs(name: str) -> object:
        tables = (*report.query.api.neighbours, *reversed(shipped().values()))
        table = next((table for table in tables if table.symbol(name)), None)
        symbols = [table.symbol(each) for each in (name, f"{name}.__call__")] if table else []
        return [s and (s.kind, sum(p.required for p in s.parameters)) for s in symbols]

    return bool(needs(new)) and needs(old) == needs(new)


def renamed(report: Report, site: Site, module: str, target: str) -> MaybeChange:
    """`site` reads a name from `module`, and is to read the dotted name `target`."""
    api, node = report.query.api, site.node
    home, _, new = target.rpartition(".")
    is_here = not api.lacks(module, new) and api.member(module, new) == api.canonical(target)
    if isinstance(node, tree.Attribute):
        if is_here:
            return replace(last_name(site), new)
        spelling = report.spell(site, target)
        return combine(replace(site, spelling.text), spelling.import_change)
    statement = next((n for n in enclosing(site) if isinstance(n, tree.ImportFrom)), None)
    if isinstance(node, tree.ImportFrom):
        keyword = token_between(site, "import", node.start, node.aliases[0].start)
        return replace(site.at(tree.Node(node.start, keyword.node.start)), f"from {target} ")
    if not isinstance(node, tree.Alias):
        return None
    if statement is None:
        return replace(site, f"{target} as {node.rename}") if node.rename else None
    if is_here:
        return _with_its_uses(site, node, new)
    line = f"from {home} import {new} as {node.rename or node.name}"
    return replace(site.at(statement), line) if len(statement.aliases) == 1 else None


def _with_its_uses(site: Site, alias: tree.Alias, new: str) -> MaybeChange:
    """Where the new name is taken, or others may import the old one, it becomes an alias."""
    source = site.source
    is_exported = "__all__" in source.index.top.bindings or source.path.name == "__init__.py"
    if alias.rename or is_exported or is_taken(source, new):
        return replace(site, f"{new} as {alias.rename or alias.name}")
    uses = source.index.references(alias.name, scope_at(site))
    return combine(*(replace(site.at(node), new) for node in (alias, *uses)))


def substitute_of(old: str, report: Report) -> str | None:
    """What any release's deprecation names, if this release has it."""
    api = report.query.api
    for table in (*api.witnesses, *reversed(shipped().values())):
        symbol = table.symbol(old)
        if written := symbol and symbol.deprecation and symbol.deprecation.substitute:
            paths = (f"{old.rpartition('.')[0]}.{written}", f"mindspore.{written}", written)
            found = (path for path in paths if api.surely_has(path) and api.symbol(path))
            return next((path for path in found if path != old), None)
    return None
