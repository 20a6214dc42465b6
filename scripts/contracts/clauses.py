"""Draws clauses from a journal's notes. A failure that may have another cause gives none."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import Any

from msls.knowledge.contracts.clauses import CALLED, RECEIVER, Argument, Clause

Notes = dict[str, Any]

_KINDS = "Tensor int float bool str tuple list dict dtype Cell None".split()
_FAMILIES = [("bool",), ("uint8", "int8", "int16", "int32", "int64"), ("complex64",)]
_FAMILIES.append(("float16", "float32", "float64"))
_DTYPES = [name for family in _FAMILIES for name in family]
_BOGUS = "zzq"
_OF_TENSORS = ("rank", "shape", "tie", "axis", "dtype", "same dtype")
# A failure is put down to a limit of this sort only if its message speaks of one.
_LOWER_LIMIT = re.compile(
    r"(?i)positive|non-?negative|(not|n't) (be )?(a )?(negative|zero|0)|at least [01]|>=? ?[01]\b|"
    r"(greater|larger|bigger|more|less|smaller) (than )?(or )?(equal )?(to |than )?([01]|zero)\b|"
    r"(range|interval|in|within)( of)?:? ?[\[(] ?[01](\.0*)? ?,|between 0|from 0"
)
_UPPER_LIMIT = re.compile(r"(?i), ?1(\.0*)? ?[\])]|(and|to|than|<=?) ?1(\.0*)?(?![\d.]\d|\d)")
_LENGTH = re.compile(r"(?i)\blen(gth)?\b|tuple (of|with)|unpack|int numbers|size of|elements")
_RANK = re.compile(r"(?i)rank|dim|\d-?D\b|(len\w*|size) of .{0,20}shape|shape.{0,12}(size|length)")
_RELATION = re.compile(r"(?i)\bsame\b|match|broadcast|ax[ie]s|\[ ?-\d|perm")
_AXIS = re.compile(r"(?i)(ax[ie]s|dim).*(range|\[ ?-\d)")
_NUMBER_WORDS = {"1": "one", "2": "two", "3": "three", "4": "four", "5": "five", "6": "six"}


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
        self.is_joint, self.is_twin = about["joint"], about["twin"]
        self.is_late = any(failure[2] for failure in self.failures)
        self.is_of_device = any(failure[3] for failure in self.failures + self.jointly)
        self.crashed = any(failure[0] == "Skipped" for failure in self.failures + self.jointly)

    def says(self, pattern: re.Pattern[str] | str) -> bool:
        return all(re.search(pattern, failure[1]) for failure in self.failures)

    @property
    def is_about_type(self) -> bool:
        return all(
            error in ("TypeError", "AttributeError") or re.search(r"(?i)\btype\b", message)
            for error, message, *_ in self.failures
        )


def _template(message: str) -> str:
    return re.sub(r"""(?i)(got|is|get)\b.*|['"][^'"]*['"]""", "", message)[:60]


class Drawing:
    """Of one form of one API. Each clause comes with whether it is the later call that fails."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._slots: dict[str, Notes] = notes["slots"]
        self._seed: dict[str, Notes] = notes["seeds"][0]
        self._tensors = [slot for slot in self._seed if self._kind(slot) == "Tensor"]

    def clauses(self) -> Iterator[tuple[Clause, bool]]:
        for clause, is_late in self._all():
            # What a wrapper or a container accepts is up to what it was given.
            if not self._delegates or not (is_late or clause.sort in _OF_TENSORS):
                yield clause, is_late

    @property
    def _delegates(self) -> bool:
        given = (about for slot, about in self._seed.items() if slot != RECEIVER)
        kinds = (kind for about in given for kind in (about["kind"], *about.get("items", ())))
        return not {"Cell", "other", "class", "dict"}.isdisjoint(kinds)

    def _all(self) -> Iterator[tuple[Clause, bool]]:
        for slot in self._slots:
            draws = [self._kinds, self._items, self._ranges, self._lengths, self._texts]
            for draw in [*draws, self._ranks, self._dtypes, self._axes]:
                yield from draw(slot)
        yield from self._same_dtypes()
        yield from self._ties()

    def _kind(self, slot: str) -> str:
        return argument_of(self._seed[slot]).kind

    def _seen(self, slot: str) -> list[Notes]:
        """In the seeds, and as the default."""
        return [e[slot] for e in [*self._notes["seeds"], self._notes["defaults"]] if slot in e]

    def _passed(self, slot: str, family: str) -> list[str]:
        labels = (label.partition(" ") for label in self._slots[slot]["passed"])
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
            return kind in ("bool", "str")
        if kind == "bool":
            return not self._passed(slot, "flag")
        if kind == "str" and (texts := about.get("texts")):
            return len({_template(failure[1]) for failure in texts.values()}) > 1
        return deeply and kind == "None" and not about["passed"]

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
            if refusal.is_joint or any(
                self._kind(s) not in ("bool", "str", "None") for s in switches
            ):
                continue
            deeply = sort in ("rank", "length", "dtype", "axis")
            opaque = [
                other
                for other in self._seed
                if other != slot and self._is_opaque(other, deeply)
                if refusal.is_late or not other.startswith(CALLED)
            ]
            key = (tuple(sorted({*switches, *opaque})), refusal.is_of_device, refusal.is_late)
            groups.setdefault(key, set()).add(trait)
        for (switches, is_of_device, is_late), traits in groups.items():
            given = tuple(filter(None, map(self._condition, switches)))
            clause = Clause(sort, slot, frozenset(traits), tuple(accepted), given=given, **more)
            yield clause._replace(only_on_cpu=is_of_device), is_late

    def _kinds(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        documented = set(self._slots[slot]["documented"])
        seen = {argument_of(about).kind for about in self._seen(slot)}
        passed = set(self._passed(slot, "kind")) | (
            {"str"} if self._passed(slot, "text") else set()
        )
        if seen | passed <= {"None"}:
            return
        tried = self._refused(slot, "kind")
        refused = {
            kind: refusal
            for kind, refusal in tried.items()
            if kind not in {"Parameter", *documented, *seen, *passed}
            if refusal.is_twin or refusal.is_about_type or (kind == "None" and documented)
        }
        # A Cell of another class might do, as might a sequence of other things.
        may_take_objects = "other" in seen or re.search("rate|lr|decay|init|fn|func|optim", slot)
        if may_take_objects or (not documented and "Tensor" not in seen):
            refused = {k: r for k, r in refused.items() if k not in ("Cell", "class")}
        if "other" in seen or (not documented and seen == {"None"}):
            refused = {k: r for k, r in refused.items() if k not in ("tuple", "list", "Tensor")}
        plausible = {k for k in documented if k not in tried or not tried[k].is_about_type}
        accepted = seen | (plausible - {"Cell"} | documented & passed if documented else passed)
        accepted |= {"tuple", "list"} & passed if {"tuple", "list"} & accepted else set()
        listed = [] if "other" in seen else [kind for kind in _KINDS if kind in accepted]
        yield from self._grouped("kind", slot, refused, listed if listed != ["None"] else [])

    def _items(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        seen = {kind for about in self._seen(slot) for kind in about.get("items", ())}
        for kind, refusal in self._refused(slot, "item").items():
            if kind not in seen and (refusal.is_about_type or kind == "ndarray"):
                accepted = "int" if kind == "float" else "Tensor"
                yield from self._grouped("item", slot, {kind: refusal}, [accepted])

    def _ranges(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        for sort, regions in _REGIONS.items():
            tried, passed = self._refused(slot, sort), self._passed(slot, sort)
            refused = {
                region: refusal
                for region, (boundary, beyond) in regions.items()
                if (refusal := tried.get(boundary)) and set(beyond).isdisjoint(passed)
                if refusal.says(_UPPER_LIMIT if region in ("1", ">1") else _LOWER_LIMIT)
                if not refusal.says(_AXIS)
            }
            if ">1" not in refused or "0.5" not in passed:
                refused.pop("1", None)
            if (
                sort == "int"
                and ">1" in self._float_limit(slot)
                and {"2", "3", "7"}.isdisjoint(passed)
            ):
                refused.update({">1": self._float_limit(slot)[">1"]} if passed else {})
            yield from self._grouped(sort, slot, refused, [])

    def _float_limit(self, slot: str) -> dict[str, Refusal]:
        refusal = self._refused(slot, "float").get("1.001")
        is_limit = (
            refusal and refusal.says(_UPPER_LIMIT) and "2.0" not in self._passed(slot, "float")
        )
        return {">1": refusal} if refusal and is_limit else {}

    def _lengths(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        tried = self._refused(slot, "length")
        seen = [about for about in self._seen(slot) if "length" in about]
        accepted = sorted({*self._passed(slot, "length"), *(str(each["length"]) for each in seen)})
        are_numbers = all(set(about["items"]) <= {"int", "float"} for about in seen)
        if not accepted or not are_numbers or any(each.is_joint for each in tried.values()):
            return
        numbers = "|".join([*accepted, *(_NUMBER_WORDS.get(each, each) for each in accepted)])
        refused = {
            length: refusal
            for length, refusal in tried.items()
            if refusal.says(_LENGTH) and refusal.says(rf"\b({numbers})\b")
            if not refusal.says(r"(?i)\bsame\b|rank|product|equal to the|dimensions? of")
        }
        yield from self._grouped("length", slot, refused, accepted)

    def _texts(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        """Only where the message lists what is allowed."""
        refusal, passed = self._refused(slot, "text").get(_BOGUS), self._passed(slot, "text")
        if not refusal or not passed or refusal.is_of_device:
            return
        message = refusal.failures[0][1]
        texts = self._slots[slot]["texts"]
        words = re.findall(r"""(?<=['"])[\w-]+(?=['"])""", message.partition(_BOGUS)[0] + message)
        is_listed = all(each.lower() in (word.lower() for word in words) for each in passed)
        untried = [w for w in words if w not in passed and w not in texts and w != _BOGUS]
        if not is_listed or len(message) > 380 or len(set(untried)) > 1:
            return
        refused_alike = {w for w, f in texts.items() if _template(f[1]) == _template(message)}
        accepted = [*passed, *(word for word in texts if word not in refused_alike)]
        minds_case = any(each.swapcase() in refused_alike for each in passed)
        if not minds_case:
            accepted = list(dict.fromkeys(each.lower() for each in accepted))
        traits = dict.fromkeys(["other", "case"] if minds_case else ["other"], refusal)
        yield from self._grouped("text", slot, traits, sorted(accepted))

    def _ranks(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        tried = self._refused(slot, "rank")
        seen = [str(len(about["shape"])) for about in self._seen(slot) if "shape" in about]
        rescued = [rank for rank, refusal in tried.items() if refusal.rescuers]
        accepted = sorted({*seen, *rescued, *self._passed(slot, "rank")})
        if not accepted:
            return
        bounds = {int(accepted[0]) - 1, int(accepted[-1]) + 1, *map(int, accepted)}
        names = [*map(str, bounds), *(_NUMBER_WORDS.get(each, each) for each in accepted)]
        limit = rf"(?i)(?<![\w(])({'|'.join(names)})(?!\d)(?!.{{0,3}}$)"
        refused = {
            rank: refusal
            for rank, refusal in tried.items()
            if not refusal.rescuers and refusal.says(limit)
            if all(
                _RANK.search(message) and not _RELATION.search(message)
                for _, message, *_ in refusal.failures + refusal.jointly
            )
        }
        yield from self._grouped("rank", slot, refused, accepted)

    def _dtypes(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        for sort in ("dtype", "type"):
            tried = self._refused(slot, sort)
            refused = {
                name: refusal
                for name, refusal in tried.items()
                if not refusal.rescuers and (refusal.is_about_type or refusal.is_of_device)
                if not any(re.search(r"(?i)same|consistent", f[1]) for f in refusal.jointly[:1])
            }
            if not refused or any(len(self._tensors) > 4 for _ in refused):
                continue
            for family in _FAMILIES:
                # Where only some widths are refused, others may well be on another device.
                is_whole = all(n in refused and not refused[n].is_of_device for n in family)
                for name in refused.keys() & family:
                    refused[name].is_of_device = not is_whole
            seen = [about["dtype"] for about in self._seen(slot) if "dtype" in about]
            works = {*seen, *self._passed(slot, sort), *(n for n, r in tried.items() if r.rescuers)}
            yield from self._grouped(sort, slot, refused, [n for n in _DTYPES if n in works])

    def _axes(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        refusal = self._refused(slot, "int").get("-50")
        if not refusal or len(self._tensors) != 1 or not refusal.says(_AXIS):
            return
        (tensor,) = self._tensors
        rank = len(self._seed[tensor]["shape"])
        passed = {int(number) for number in self._passed(slot, "int")}
        limits = rf"\[ ?-{rank}, ?({rank} ?\)|{rank - 1} ?\])"
        if 0 < rank <= 3 and passed and max(passed) == rank - 1 and refusal.says(limits):
            yield from self._grouped("axis", slot, {"outside": refusal}, [], others=(tensor,))

    def _same_dtypes(self) -> Iterator[tuple[Clause, bool]]:
        def together(slot: str, other: str) -> list[Refusal]:
            if slot not in self._slots or self._passed(slot, "dtype"):
                return []
            refusals = self._refused(slot, "dtype").values()
            return [r for r in refusals if r.is_joint and other in r.rescuers[:2] == r.rescuers]

        for first, second in itertools.combinations(self._tensors, 2):
            one, other = together(first, second), together(second, first)
            if one and other and self._seed[first]["dtype"] == self._seed[second]["dtype"]:
                refusal = Refusal(_NO_REFUSAL)
                refusal.is_late = other[0].is_late
                refusal.is_of_device = any(f[3] for each in one + other for f in each.failures)
                refused = {"differs": refusal}
                yield from self._grouped("same dtype", second, refused, [], others=(first,))

    def _is_free(self, slot: str, rescuers: list[str]) -> bool:
        """Whether a relation between sizes was seen to hold whatever this argument is."""
        kind = self._kind(slot)
        if kind in ("Tensor", "float", "dtype"):
            return True
        if slot in rescuers or slot not in self._slots:
            return False
        if kind == "int":
            return {"1", "2", "3", "7"} <= set(self._passed(slot, "int"))
        return kind in ("bool", "str") and not self._is_opaque(slot, deeply=True)

    def _ties(self) -> Iterator[tuple[Clause, bool]]:
        by_pair: dict[tuple[str, str], list[tuple[Any, Any, Notes]]] = {}
        for tie in self._notes["ties"]:
            # A third number may be equal by chance, and need only divide the others.
            is_plain = len(tie["sizes"]) == 2 or all(axis is not None for _, axis in tie["sizes"])
            if is_plain and all(each and each[0] != "Skipped" for each in tie["failures"]):
                for (first, one), (second, other) in itertools.combinations(tie["sizes"], 2):
                    if first != second and (one, other) != (None, None):
                        by_pair.setdefault((first, second), []).append((one, other, tie))
        for (first, second), ties in by_pair.items():
            yield from self._ties_between(first, second, ties)

    def _ties_between(
        self, first: str, second: str, ties: list[tuple[Any, Any, Notes]]
    ) -> Iterator[tuple[Clause, bool]]:
        tied = {slot for *_, tie in ties for slot, _ in tie["sizes"]}
        rescuers = [slot for *_, tie in ties for slot in tie["rescuers"] if slot not in tied]
        fixed = [s for s in self._seed if s not in tied and not self._is_free(s, rescuers)]
        given = tuple(map(self._condition, fixed))
        if None in given or any(self._kind(slot) == "Tensor" for slot in rescuers):
            return
        failures = [failure for *_, tie in ties for failure in tie["failures"]]
        on_cpu, is_late = any(f[3] for f in failures), any(f[2] for f in failures)
        broadcasts = any(tie["broadcasts"] for *_, tie in ties)
        traits = frozenset(["size"] if broadcasts else ["size", "unit"])
        base = Clause("tie", second, traits, given=given, only_on_cpu=on_cpu)  # type: ignore[arg-type]
        shapes = [self._seed[slot].get("shape") for slot in (first, second)]
        ranks = [None if shape is None else len(shape) for shape in shapes]
        axes = {one for one, other, _ in ties if one == other}
        if shapes[0] == shapes[1] and axes == {n for n, size in enumerate(shapes[0]) if size > 1}:
            deeper = f"{len(shapes[0]) + 1}"
            alone = [deeper in self._passed(slot, "rank") for slot in (first, second)]
            refusals = [self._refused(slot, "rank").get(deeper) for slot in (first, second)]
            if not broadcasts and all(refusal and refusal.is_joint for refusal in refusals):
                yield (
                    base._replace(sort="shape", others=(first,), traits=traits | {"rank"}),
                    is_late,
                )
                return
            if broadcasts and all(alone) and len(axes) == len(shapes[0]):
                yield base._replace(sort="shape", others=(first,)), is_late
                return
        for one, other, _ in ties:
            if other is None:
                yield base._replace(slot=first, others=(second, one, ranks[0], None, None)), is_late
            else:
                yield base._replace(others=(first, other, ranks[1], one, ranks[0])), is_late


_NO_REFUSAL = {"failures": [], "jointly": [], "rescuers": [], "joint": False, "twin": False}
# For each region of the number line, the probe at its edge and those beyond.
_REGIONS = {
    "int": {"<-1": ("-2", ["-50"]), "-1": ("-1", []), "0": ("0", [])},
    "each": {"<-1": ("-2", []), "-1": ("-1", []), "0": ("0", [])},
    "float": {
        "<0": ("-0.001", ["-0.5", "-50.0"]),
        "0": ("0.0", []),
        "1": ("1.0", []),
        ">1": ("1.001", ["2.0", "50.0"]),
    },
}
