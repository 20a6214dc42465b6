"""The entry that accepts whatever any of several entries does."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from msls.knowledge.api.symbols import Entry


def words(*groups: Iterable[str]) -> str:
    return " ".join(sorted(set().union(*groups)))


def any_of(entries: Sequence[Entry]) -> Entry:
    """Where several say a thing, the first is quoted."""

    def all_have(key: str) -> bool:
        return all(key in entry for entry in entries)

    merged = {key: entries[0][key] for key in ("kind", "bases", "deprecated") if all_have(key)}
    for key in filter(all_have, ("names", "submodules", "members", "devices")):
        merged[key] = words(*(entry[key].split() for entry in entries))
    merged.update({key: True for key in ("open", "native") if any(key in e for e in entries)})
    if all_have("refused"):
        merged["refused"] = True
    if all_have("takes"):
        merged["takes"] = distinct(takes for entry in entries for takes in entry["takes"])
    strings = {}
    for name in entries[0].get("strings", ()):
        found = [entry.get("strings", {}).get(name) for entry in entries]
        if all(found):
            allowed = dict.fromkeys(text for each in found for text in each[0])
            strings[name] = [list(allowed), any(each[1] for each in found)]
    return {**merged, "strings": strings} if strings else merged


def distinct(overloads: Iterable[list[str]]) -> list[list[str]]:
    """Those that differ in more than the values of their defaults."""
    found: dict[tuple[str, ...], list[str]] = {}
    for overload in overloads:
        found.setdefault(tuple(re.sub("=.*", "=", text) for text in overload), overload)
    return list(found.values())
