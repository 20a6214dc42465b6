"""Transforms that the rewrites of old code need."""

from __future__ import annotations

import libcst as cst

from msls.fixes.codemods.comma_list import CommaList
from msls.fixes.codemods.items import drop_keywords
from msls.fixes.codemods.statements import Lines, line_of


def keep_by_position(call: cst.Call, *wanted: int | str) -> cst.Call:
    """Only these arguments, without keywords. A number is an old argument, and a text a new one."""
    listed = CommaList(call)
    kept = [each for each in wanted if isinstance(each, int)]
    listed.move(sorted(kept), kept)
    for position in reversed(range(len(listed.entries))):
        if position not in kept:
            listed.remove(position)
    for position, each in enumerate(wanted):
        if isinstance(each, str):
            listed.insert(position, [cst.Arg(cst.parse_expression(each))])
    for entry in listed.entries:
        entry.node = drop_keywords(cst.Call(call.func, [entry.node])).args[0]
    changed: cst.Call = listed.rebuilt()
    return changed


def split_import(lines: Lines, gone: str, *added: str) -> Lines:
    """Of a `from` statement, the names at the positions `gone` make way for new lines."""
    (line,) = lines
    (old,) = line.body
    kept = [name for n, name in enumerate(old.names) if str(n) not in gone.split()]
    new = list(map(line_of, added))
    if not kept:
        return [new[0].with_changes(trailing_whitespace=line.trailing_whitespace), *new[1:]]
    kept[-1] = kept[-1].with_changes(comma=old.names[-1].comma)
    return [line.with_changes(body=[old.with_changes(names=kept)]), *new]


TRANSFORMS = (keep_by_position, split_import)
