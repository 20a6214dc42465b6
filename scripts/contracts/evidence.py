"""What a journal's notes say of one form of one API."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from msls.knowledge.contracts.clauses import CALLED, RECEIVER, Argument, Clause

Notes = dict[str, Any]
NO_SUCH_STRING = "zzq"
_OF_TYPES = re.compile(r"(?i)\btype\b|must be (an? )?(callable|str|bool|tuple|list|Tensor)")


def argument_of(about: Notes) -> Argument:
    kind, value = about["kind"].replace("Parameter", "Tensor"), about.get("value", ...)
    if "length" not in about:
        return Argument(kind, value, about.get("shape"), about.get("dtype"))
    item = about["items"][0].replace("Parameter", "Tensor") if len(about["items"]) == 1 else ""
    numbers = [...] * about["length"] if value is ... else value
    return Argument(kind, items=tuple(Argument(item, number) for number in numbers))


class Refusal:
    """All that a journal says of one label that never passed."""

    def __init__(self, about: Notes) -> None:
        self.failures = about["failures"]
        self.jointly = about["jointly"]
        self.rescuers: list[str] = about["rescuers"]
        self.indifferent: list[str] = about.get("indifferent", [])
        self.is_joint, self.is_twin = about["joint"], about["twin"]
        self.is_late = any(failure[2] for failure in self.failures)
        self.is_of_device = any(failure[3] for failure in self.failures + self.jointly)
        self.crashed = any(failure[0] == "Skipped" for failure in self.failures + self.jointly)

    def says(self, pattern: re.Pattern[str] | str) -> bool:
        return all(re.search(pattern, failure[1]) for failure in self.failures)

    @property
    def is_about_type(self) -> bool:
        return all(
            error in ("TypeError", "AttributeError") or _OF_TYPES.search(message)
            for error, message, *_ in self.failures
        )


def template_of(message: str) -> str:
    return re.sub(r"""(?i)\b(got|is|get)\b.*|['"][^'"]*['"]""", "", message)[:60]


def unusable_words(about: Notes) -> list[str]:
    """The strings that are meant for a slot, but failed for the sake of other arguments."""
    texts = about.get("texts", {})
    named = (word for word in about.get("mentioned", []) + about.get("quoted", []) if word in texts)
    return [w for w in named if template_of(texts[w][1]) != template_of(texts[NO_SUCH_STRING][1])]


class Evidence:
    """Each clause that is drawn from it comes with whether it is the later call that fails."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._slots: dict[str, Notes] = notes["slots"]
        self._seed: dict[str, Notes] = notes["seeds"][0]
        self._tensors = [slot for slot in self._seed if self._kind(slot) == "Tensor"]

    def _kind(self, slot: str) -> str:
        return argument_of(self._seed[slot]).kind

    def _seen(self, slot: str) -> list[Notes]:
        """In the seeds, and as the default."""
        return [e[slot] for e in [*self._notes["seeds"], self._notes["defaults"]] if slot in e]

    def _passed(self, slot: str, family: str) -> list[str]:
        passed = self._slots[slot]["passed"] if slot in self._slots else []
        labels = (label.partition(" ") for label in passed)
        return [detail for own, _, detail in labels if own == family]

    def _refused(self, slot: str, family: str) -> dict[str, Refusal]:
        about = self._slots.get(slot, {"refused": {}})
        return {
            label.partition(" ")[2]: refusal
            for label, notes in about["refused"].items()
            if label.startswith(f"{family} ") and label not in about["passed"]
            if not (refusal := Refusal(notes)).crashed
        }

    def _is_opaque(self, slot: str, deeply: bool) -> bool:
        """A switch with a position that could not be tried, in which anything might be accepted."""
        about, kind = self._slots.get(slot), self._kind(slot)
        if about is None:
            return kind in ("bool", "str", "None") or (deeply and kind != "Tensor")
        if kind == "bool":
            return not self._passed(slot, "flag")
        if kind == "str":
            return bool(unusable_words(about))
        return deeply and kind == "None" and not about["passed"]

    def _is_firm(self, refusal: Refusal) -> bool:
        """Nothing lets it pass, but for switches, which a clause can name as conditions."""
        kinds = map(self._kind, refusal.rescuers)
        return not refusal.is_joint and all(kind in ("bool", "str", "None") for kind in kinds)

    @property
    def _delegates(self) -> bool:
        """What a wrapper or a container accepts and gives is up to what it was given."""
        given = (about for slot, about in self._seed.items() if slot != RECEIVER)
        kinds = (kind for about in given for kind in (about["kind"], *about.get("items", ())))
        return not {"Cell", "other", "class", "dict"}.isdisjoint(kinds)

    def _condition(self, slot: str) -> tuple[str, object, bool] | None:
        about = self._seed[slot]
        default = self._notes["defaults"].get(slot, {})
        is_default = default.get("value", ...) == about.get("value")
        return (slot, about["value"], is_default) if "value" in about else None

    def _grouped(
        self, sort: str, slot: str, refused: dict[str, Refusal], accepted: list[str], **more: Any
    ) -> Iterator[tuple[Clause, bool]]:
        """A clause for each set of traits that hold under the same conditions."""
        groups: dict[tuple[Any, ...], set[str]] = {}
        for trait, refusal in refused.items():
            switches = refusal.rescuers
            if not self._is_firm(refusal):
                continue
            deeply = sort in ("rank", "length", "dtype", "axis", "count")
            opaque = [
                other
                for other in self._seed
                if other not in (slot, *refusal.indifferent) and self._is_opaque(other, deeply)
                if refusal.is_late or not other.startswith(CALLED)
            ]
            key = (tuple(sorted({*switches, *opaque})), refusal.is_of_device, refusal.is_late)
            groups.setdefault(key, set()).add(trait)
        for (switches, is_of_device, is_late), traits in groups.items():
            given = tuple(filter(None, map(self._condition, switches)))
            clause = Clause(sort, slot, frozenset(traits), tuple(accepted), given=given, **more)
            yield clause._replace(only_on_cpu=is_of_device), is_late
