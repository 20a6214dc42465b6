"""Draws clauses from a journal's notes. A failure that may have another cause gives none."""

from __future__ import annotations

import re
from collections.abc import Iterator

from evidence import NO_SUCH_STRING, Evidence, Refusal, argument_of
from relations import Relations
from texts import Texts

from msls.knowledge.contracts.clauses import Clause

_KINDS = "Tensor int float bool str tuple list dict dtype Cell None".split()
_FAMILIES = [("bool",), ("uint8", "int8", "int16", "int32", "int64"), ("complex64",)]
_FAMILIES.append(("float16", "float32", "float64"))
_DTYPES = [name for family in _FAMILIES for name in family]
_NUMBERS = {"int", "float", "bool"}
_OF_DTYPES = re.compile(r"same|Float\d\d|Int\d\d|Bool\b")
_OF_STRINGS = re.compile(r"(?i)\bstr(ing)?\b")
_OF_TENSORS = ("rank", "shape", "tie", "axis", "dtype", "same dtype", "count", "items")
# A failure is put down to a limit of this sort only if its message speaks of one.
_LOWER_LIMIT = re.compile(
    r"(?i)positive|non-?negative|(not|n't) (be )?(a )?(negative|zero|0)|at least [01]|>=? ?[01]\b|"
    r"(greater|larger|bigger|more|less|smaller) (than )?(or )?(equal )?(to |than )?([01]|zero)\b|"
    r"(range|interval|in|within)( of)?:? ?[\[(] ?[01](\.0*)? ?,|between 0|from 0"
)
_UPPER_LIMIT = re.compile(r"(?i), ?1(\.0*)? ?[\])]|(and|to|than|<=?) ?1(\.0*)?(?![\d.]\d|\d)")
_LENGTH = re.compile(r"(?i)\blen(gth)?\b|tuple (of|with)|unpack|int numbers|size of|elements")
_RANK = re.compile(
    r"(?i)rank|dim|\d-?D\b|(len\w*|size) of .{0,20}shape|shape.{0,12}(size|length)|length of input"
)
_RELATION = re.compile(r"(?i)\bsame\b|match|broadcast|ax[ie]s|\[ ?-\d|perm")
_REPEATS = re.compile(r"(?i)multiple times|duplicat|repeat|unique|twice|same dim|different")
_AXIS = re.compile(r"(?i)(ax[ie]s|dim).*(range|\[ ?-\d)")
_NUMBER_WORDS = {"1": "one", "2": "two", "3": "three", "4": "four", "5": "five", "6": "six"}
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


class Drawing(Evidence):
    def clauses(self) -> Iterator[tuple[Clause, bool]]:
        for clause, is_late in self._all():
            if not self._delegates or not (is_late or clause.sort in _OF_TENSORS):
                yield clause, is_late

    def _all(self) -> Iterator[tuple[Clause, bool]]:
        for slot in self._slots:
            draws = [self._kinds, self._items, self._ranges, self._lengths, self._among_items]
            for draw in [*draws, self._ranks, self._dtypes, self._axes]:
                yield from draw(slot)
        yield from Relations(self._notes).clauses()
        yield from Texts(self._notes).clauses()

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
        if "str" in refused and refused["str"].says(NO_SUCH_STRING):
            # It may be this string alone that means nothing to it.
            refused = {k: r for k, r in refused.items() if k != "str" or r.says(_OF_STRINGS)}
        # A Cell of another class might do, as might a sequence of other things.
        may_take_objects = "other" in seen or re.search("rate|lr|decay|init|fn|func|optim", slot)
        if may_take_objects or (not documented and "Tensor" not in seen):
            refused = {k: r for k, r in refused.items() if k not in ("Cell", "class")}
        if not documented and ("other" in seen or seen == {"None"}):
            refused = {k: r for k, r in refused.items() if k not in ("tuple", "list", "Tensor")}
        if self._tensors and _NUMBERS & (seen | passed):
            # A number becomes a tensor, whose dtype may have to match another's.
            by_dtype = {k for k, r in refused.items() if r.is_of_device or r.says(_OF_DTYPES)}
            refused = {k: r for k, r in refused.items() if k not in by_dtype & _NUMBERS}
        plausible = {k for k in documented if k in tried and not tried[k].is_about_type}
        accepted = seen | (plausible - {"Cell"} | documented & passed if documented else passed)
        accepted |= {"tuple", "list"} & passed if {"tuple", "list"} & accepted else set()
        accepted |= documented & {"dict"} if "list" in documented else set()
        # It takes a function or an object, which a contract has no word for.
        is_vague = "other" in seen or "class" in passed or (not documented and seen == {"None"})
        listed = [] if is_vague else [kind for kind in _KINDS if kind in accepted]
        yield from self._grouped("kind", slot, refused, listed if listed != ["None"] else [])

    def _items(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        seen = {kind for about in self._seen(slot) for kind in about.get("items", ())}
        for kind, refusal in self._refused(slot, "item").items():
            if kind not in seen and (refusal.is_about_type or kind == "ndarray"):
                accepted = "int" if kind == "float" else "Tensor"
                yield from self._grouped("item", slot, {kind: refusal}, [accepted])

    def _among_items(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        refused = {
            trait: refusal
            for trait, refusal in self._refused(slot, "items").items()
            if refusal.says(_REPEATS if trait == "repeated" else r"(?i)same|equal|match|consistent")
        }
        if "sizes" in refused and refused["sizes"].says("(?i)concat"):
            # At another rank, one of the axes is free.
            del refused["sizes"]
        for trait, refusal in refused.items():
            yield from self._grouped("items", slot, {trait: refusal}, [])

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

    def _ranks(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        tried = self._refused(slot, "rank")
        seen = [str(len(about["shape"])) for about in self._seen(slot) if "shape" in about]
        rescued = [rank for rank, refusal in tried.items() if not self._is_firm(refusal)]
        accepted = sorted({*seen, *rescued, *self._passed(slot, "rank")})
        if not accepted:
            return
        bounds = {int(accepted[0]) - 1, int(accepted[-1]) + 1, *map(int, accepted)}
        names = "|".join([*map(str, bounds), *(_NUMBER_WORDS.get(e, e) for e in accepted)])
        limit = re.compile(rf"(?i)(?<![\w(])({names})(?!\d)|scalar|vector|matri")
        plain_limit = rf"(?i)(must|should) be (equal to )?({'|'.join(accepted)})\b|equal to \d\.$"

        def is_limit(refusal: Refusal) -> bool:
            demands = [re.split(r"(?i)\b(but )?g[oe]t\b", f[1])[0] for f in refusal.failures]
            messages = [failure[1] for failure in refusal.failures + refusal.jointly]
            is_relation = any(
                _RELATION.search(m) and not re.search(plain_limit, m) for m in messages
            )
            return not is_relation and all(_RANK.search(d) and limit.search(d) for d in demands)

        refused = {rank: refusal for rank, refusal in tried.items() if is_limit(refusal)}
        yield from self._grouped("rank", slot, refused, accepted)

    def _dtypes(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        for sort in ("dtype", "type"):
            tried = self._refused(slot, sort)
            refused = {
                name: refusal
                for name, refusal in tried.items()
                if self._is_firm(refusal) and (refusal.is_about_type or refusal.is_of_device)
                if not any(re.search(r"(?i)same|consistent", f[1]) for f in refusal.jointly[:1])
            }
            if not refused or len(self._tensors) > 4:
                continue
            for family in _FAMILIES:
                # Where only some widths are refused, others may well be on another device.
                is_whole = all(n in refused and not refused[n].is_of_device for n in family)
                for name in refused.keys() & family:
                    refused[name].is_of_device = not is_whole
            seen = [about["dtype"] for about in self._seen(slot) if "dtype" in about]
            works = {*seen, *self._passed(slot, sort), *(n for n, r in tried.items() if r.is_joint)}
            yield from self._grouped(sort, slot, refused, [n for n in _DTYPES if n in works])

    def _axes(self, slot: str) -> Iterator[tuple[Clause, bool]]:
        """Of the first tensor, where the message gives that one's range."""
        refusal = self._refused(slot, "int").get("-50") or self._refused(slot, "each").get("-50")
        if not refusal or not self._tensors or not refusal.says(_AXIS):
            return
        tensor, *others = self._tensors
        rank = len(self._seed[tensor]["shape"])
        limits = rf"\[ ?-{rank}, ?({rank} ?\)|{rank - 1} ?\])"
        is_ambiguous = any(len(self._seed[other]["shape"]) == rank for other in others) and not any(
            {tensor, *others} <= set(group["slots"]) for group in self._notes["counts"]
        )
        is_beyond = any(not -rank <= int(number) < rank for number in self._passed(slot, "int"))
        if rank and not is_ambiguous and not is_beyond and refusal.says(limits):
            yield from self._grouped("axis", slot, {"outside": refusal}, [], others=(tensor,))
