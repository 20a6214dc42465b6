"""How to write a MindSpore name in a file, importing it if need be."""

from __future__ import annotations

import re
from typing import NamedTuple

from msls.fixes.fix import Change, MaybeChange, insert
from msls.fixes.statements import add_after
from msls.knowledge.api import Api
from msls.project.source import Source
from msls.syntax import tree
from msls.text.lines import newline_at
from msls.values.base import Site


class Spelling(NamedTuple):
    text: str
    import_change: MaybeChange


def spell(api: Api, use: Site, canonical: str) -> Spelling:
    source = use.source
    imports = [
        statement
        for statement in source.module.body
        if isinstance(statement, (tree.Import, tree.ImportFrom)) and statement.end <= use.node.start
    ]
    bound = _bound_names(api, imports)
    parts = canonical.split(".")
    for length in range(len(parts), 0, -1):
        if (name := bound.get(".".join(parts[:length]))) is not None:
            return Spelling(".".join([name, *parts[length:]]), Change(source, ()))
    name_is_taken = re.search(rf"(?<![.\w]){parts[1]}\b(?![ ]\w)", _without_comments(source))
    line = "import mindspore" if name_is_taken else f"from mindspore import {parts[1]}"
    return Spelling(
        ".".join(parts[0 if name_is_taken else 1 :]), _add_import(source, imports, line)
    )


def _without_comments(source: Source) -> str:
    return re.sub(r'#.*|(?s:""".*?""")', "", source.text)


def _bound_names(api: Api, imports: list[tree.Import | tree.ImportFrom]) -> dict[str, str]:
    """From canonical name to the local name that has it."""
    meanings = {}
    for statement in imports:
        for alias in statement.aliases:
            if isinstance(statement, tree.ImportFrom):
                meaning = api.member(api.module(statement.module), alias.name)
                meanings[alias.rename or alias.name] = meaning
            else:
                dotted = alias.name if alias.rename else alias.name.partition(".")[0]
                meanings[alias.rename or dotted] = api.module(dotted)
    return {meaning: name for name, meaning in meanings.items()}


def _add_import(
    source: Source, imports: list[tree.Import | tree.ImportFrom], line: str
) -> MaybeChange:
    related = [i for i in imports if "mindspore" in Site(source, i).text] or imports
    if related:
        return add_after(Site(source, related[-1]), line)
    first = source.module.body[0]
    if isinstance(first, tree.Evaluate) and isinstance(first.value, tree.Constant):
        return add_after(Site(source, first), line)
    return insert(source, first.start, line + newline_at(source.text, first.start))
