"""Draws the clauses about words: the strings that an argument may be, and hidden keywords."""

from __future__ import annotations

import re
from collections.abc import Iterator

from evidence import NO_SUCH_STRING, Evidence, template_of

from msls.knowledge.contracts.clauses import ANY_KEYWORD, Clause

# The set of strings is closed, though the message does not list it.
_CLOSED = re.compile(r"to enum|corresponding to .* not found")


class Texts(Evidence):
    def clauses(self) -> Iterator[tuple[Clause, bool]]:
        for slot in self._slots:
            yield from self._strings(slot)
        if keywords := self._notes.get("keywords"):
            taken = tuple(keywords["taken"])
            yield Clause("keyword", ANY_KEYWORD, frozenset(["other"]), tolerated=taken), False

    def _strings(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        refusal, passed = (
            self._refused(slot, "text").get(NO_SUCH_STRING),
            self._passed(slot, "text"),
        )
        if not refusal or not passed or refusal.is_of_device:
            return
        message, about = refusal.failures[0][1], self._slots[slot]
        texts, quoted = about["texts"], about["quoted"]
        is_listed = {each.lower() for each in passed} <= {word.lower() for word in quoted}
        untried = [word for word in quoted if word not in passed and word not in texts]
        if not (is_listed and len(untried) <= 1) and not _CLOSED.search(message):
            return
        refused_alike = {w for w, f in texts.items() if template_of(f[1]) == template_of(message)}
        allowed = {*passed, *(word for word in texts if word not in refused_alike)}
        minds_case = any(each.swapcase() in refused_alike for each in passed)
        if not minds_case:
            allowed = {each.lower() for each in allowed}
        # The strings of all enums are converted alike, so more pass than make sense.
        named = {w.lower() for w in about["mentioned"] + ([] if "to enum" in message else passed)}
        shown = sorted(word for word in allowed if word.lower() in named)
        traits = dict.fromkeys(["other", "case"] if minds_case else ["other"], refusal)
        tolerated = tuple(sorted(allowed.difference(shown)))
        yield from self._grouped("text", slot, traits, shown, tolerated=tolerated)
