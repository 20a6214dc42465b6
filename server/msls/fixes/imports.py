"""How to write a MindSpore name in a file, importing it if need be."""

from __future__ import annotations

from typing import NamedTuple

from msls.fixes.fix import Change, MaybeChange, insert
from msls.fixes.statements import add_after, is_docstring, scope_at
from msls.knowledge.api import Api, is_mindspore
from msls.knowledge.dtypes import DTYPE_NAMES
from msls.project.source import Source
from msls.syntax import tree
from msls.text.lines import newline_at
from msls.values.base import Site

_DTYPES = "mindspore.common.dtype"
_IMPORTS = (tree.Import, tree.ImportFrom)


class Spelling(NamedTuple):
    text: str
    import_change: MaybeChange


def spell(api: Api, use: Site, canonical: str) -> Spelling:
    source = use.source
    imports = [
        statement
        for statement in source.module.body
        if isinstance(statement, _IMPORTS) and statement.end <= use.node.start
    ]
    bound = {meaning: name for name, meaning in _meanings(api, imports).items()}
    parts = canonical.split(".")
    for length in range(len(parts), 0, -1):
        if (name := bound.get(".".join(parts[:length]))) is not None:
            return Spelling(".".join([name, *parts[length:]]), Change(source, ()))
    if canonical in DTYPE_NAMES and (name := bound.get(api.canonical(_DTYPES))):
        return Spelling(f"{name}.{parts[-1]}", Change(source, ()))
    name_is_taken = is_taken(source, parts[1])
    line = "import mindspore" if name_is_taken else f"from mindspore import {parts[1]}"
    return Spelling(
        ".".join(parts[0 if name_is_taken else 1 :]), _add_import(source, imports, line)
    )


def is_taken(source: Source, name: str) -> bool:
    """Whether any scope of the file binds or reads it."""
    return any(name in each.bindings or name in each.references for each in source.index.scopes())


def imported_as(api: Api, site: Site) -> str | None:
    """The canonical name of a dotted name that starts with an imported one."""
    node = site.node
    if isinstance(node, tree.Attribute):
        owner = imported_as(api, site.at(node.value))
        return owner and api.member(owner, node.name)
    if not isinstance(node, tree.Name):
        return None
    scope = scope_at(site)
    bindings = (scope if scope.is_local(node.id) else site.source.index.top).bindings
    imports = [b.by for b in bindings.get(node.id, ()) if isinstance(b.by, _IMPORTS)]
    return _meanings(api, imports).get(node.id)


def _meanings(api: Api, imports: list[tree.Import | tree.ImportFrom]) -> dict[str, str]:
    """From each local name to its canonical one."""
    meanings = {}
    for statement in imports:
        for alias in statement.aliases:
            if isinstance(statement, tree.ImportFrom):
                meaning = api.member(api.module(statement.module), alias.name)
                meanings[alias.rename or alias.name] = meaning
            else:
                dotted = alias.name if alias.rename else alias.name.partition(".")[0]
                meanings[alias.rename or dotted] = api.module(dotted)
    return meanings


def _imports_mindspore(statement: tree.Import | tree.ImportFrom) -> bool:
    if isinstance(statement, tree.ImportFrom):
        return is_mindspore(statement.module)
    return any(is_mindspore(alias.name) for alias in statement.aliases)


def _add_import(
    source: Source, imports: list[tree.Import | tree.ImportFrom], line: str
) -> MaybeChange:
    related = list(filter(_imports_mindspore, imports)) or imports
    if related:
        return add_after(Site(source, related[-1]), line)
    first = source.module.body[0]
    if is_docstring(first):
        return add_after(Site(source, first), line)
    return insert(source, first.start, line + newline_at(source.text, first.start))
