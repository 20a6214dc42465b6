"""Writes a table, and anew those that are kept as differences from it."""

from __future__ import annotations

from collections.abc import Mapping

from msls.knowledge.api.tables import BASES, path_of, shipped
from msls.knowledge.release import Version


def write_table(version: Version, lines: Mapping[str, str]) -> None:
    tables = {each: table.lines for each, table in shipped().items()} | {version: lines}
    for each in (each for each in tables if version in (each, BASES.get(each))):
        own, base = tables[each], tables[BASES[each]] if each in BASES else {}
        keys = (key for key in sorted({*own, *base}) if own.get(key) != base.get(key))
        text = "".join(f"{key}\t{own.get(key, 'null')}\n" for key in keys)
        path_of(each).write_text(text, encoding="utf-8")
