"""How far a table that was read can be trusted, by one that was measured of the same revision."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from msls.knowledge.api.symbols import Entry, Symbol, symbol_of
from msls.knowledge.api.tables import ShippedTable, Table


class _Read(ShippedTable):
    def __init__(self, measured: ShippedTable, entries: Mapping[str, Entry]) -> None:
        self._entries = entries
        super().__init__(measured.version)

    def has_symbol(self, name: str) -> bool:
        return name in self._entries

    def _parse(self, key: str) -> Entry:
        return self._entries.get(key, {})


def compare(entries: Mapping[str, Entry], measured: ShippedTable) -> None:
    read = _Read(measured, entries)
    for sort in ("name", "attribute", "keyword", "count", "string"):
        claims = [each for each in _claims(read, measured, entries) if each[0] == sort]
        wrong = [what for _, what, is_accepted in claims if not is_accepted]
        print(f"{sort}: {len(wrong)} of {len(claims)} real ones would be refused", *wrong[:60])


def _claims(
    read: Table, measured: Table, entries: Mapping[str, Entry]
) -> Iterator[tuple[str, str, bool]]:
    for key, entry in entries.items():
        if key.endswith("."):
            sort, own, real = "name", read.names_in(key[:-1]), measured.names_in(key[:-1])
        else:
            sort, own, real = "attribute", read.attributes_of(key), measured.attributes_of(key)
        for name in real or () if own is not None else ():
            if not name.startswith("_"):
                yield sort, f"{key.rstrip('.')}.{name}", name in (own or ())
        if not key.endswith(".") and (symbol := measured.symbol(key)):
            yield from _calls(key, read.symbol(key) or symbol_of(key, entry), symbol)


def _calls(key: str, own: Symbol, real: Symbol) -> Iterator[tuple[str, str, bool]]:
    for name in {name for each in real.overloads for name in each.names()} if own.overloads else ():
        is_taken = any(each.any_keyword or name in each.names() for each in own.overloads)
        yield "keyword", f"{key}({name}=)", is_taken
    if len(own.overloads) == len(real.overloads) == 1 and not (own.is_native or real.is_native):
        needed, really = ({p.name for p in s.parameters if p.required} for s in (own, real))
        has_room = own.overloads[0].any_positional or len(own.positions) >= len(real.positions)
        yield "count", key, len(needed) <= len(really) and has_room
    for name in own.strings.keys() & real.strings.keys():
        for text in real.strings[name].allowed:
            yield "string", f"{key}({name}={text!r})", own.strings[name].accepts(text)
