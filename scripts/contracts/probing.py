"""Varies the arguments of one API, and notes what happened. `clauses.py` draws the conclusions.

A variant that fails may do so only because of the other arguments. So each failure is tried again
with those changed: a change that lets it pass is a *rescue*.
"""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import documents
import mindspore
from seeds import seeds_of
from subjects import LEFT_OUT, RECEIVER, Failure, Subject
from variants import NO_SUCH_STRING, Variant, kind_variants, value_variants

from samples import Array, described, is_tensor, kind_of

Changes = Mapping[str, Any]
# A tensor's slot and one of its axes, or an int's slot and None.
Size = tuple[str, Any]
_SKIPPED = Failure("Skipped", "", False, False)
_MOST_FORMS = 7
_BOUNDARIES = ("-50", "-2", "-1", "0", "-0.001", "0.0", "1.0", "1.001")
_TELLING_KINDS = ("None", "int", "float", "tuple", "Tensor", "Parameter")
# To save time, these are taken to be rescued by whatever rescues the other.
_FARES_LIKE = {
    **dict.fromkeys(("kind dtype", "kind class", "kind Cell"), "kind str"),
    "kind list": "kind tuple",
    "dtype int16": "dtype int8",
    "length 7": "length 6",
    "length 8": "length 6",
}


class OutOfTime(Exception):
    pass


class Study:
    """Of the seeds of one form. `announce` is told of each probe, and says whether it is safe."""

    def __init__(self, seeds: list[Subject], announce: Callable[[str], bool], seconds: float):
        self._main, self._others = seeds[0], seeds[1:]
        self._announce = announce
        self._deadline = time.process_time() + seconds
        self._values = self._main.values
        self._tensors = [slot for slot, value in self._values.items() if is_tensor(value)]
        self._passed: dict[str, dict[str, Variant]] = {slot: {} for slot in self._values}
        self._failed: dict[str, dict[str, list[tuple[Variant, Failure]]]] = {}
        self._results: set[str] | None = None
        self._notes: dict[str, Any] = {
            "forms": self._main.forms,
            "names": [part.names for part in self._main.parts],
            "seeds": [{s: described(v) for s, v in each.values.items()} for each in seeds],
            "defaults": {
                s: described(v) for part in self._main.parts for s, v in part.defaults.items()
            },
            "slots": {},
            "ties": [],
        }

    def notes(self) -> dict[str, Any] | None:
        """None if the seed itself stops passing, as nothing can then be believed."""
        try:
            for slot in self._values:
                self._vary(slot)
            for families in ("kind int float text each item", "length rank dtype type"):
                for slot in self._failed:
                    self._confirm(slot, families.split())
            self._find_ties()
            self._notes["results"] = sorted(self._results or ())
        except OutOfTime:
            self._notes["unfinished"] = True
        for slot, about in self._notes["slots"].items():
            about["passed"] = sorted(self._passed[slot])
        return None if self._main.run({})[0] else self._notes

    def _try(self, changes: Changes, what: str, subject: Subject | None = None) -> Failure | None:
        if time.process_time() > self._deadline:
            raise OutOfTime
        if not self._announce(what):
            return _SKIPPED
        subject = subject or self._main
        failure, result = subject.run(changes)
        if failure is None:
            facts = _facts_of(result, {**subject.values, **changes})
            self._results = facts if self._results is None else self._results & facts
        return failure

    def _vary(self, slot: str) -> None:
        value = self._values[slot]
        if slot not in self._main.given and self._try({slot: value}, slot):
            return
        kinds, text = self._main.documentation(slot)
        about = self._notes["slots"][slot] = {"documented": sorted(kinds), "refused": {}}
        self._failed[slot] = {}
        like = self._values[self._tensors[0]] if self._tensors else None
        if slot != RECEIVER:
            self._try_each(slot, kind_variants(value, like))
        self._try_each(slot, value_variants(value))
        for label, other in list(self._passed[slot].items()):
            if label in ("kind int", "kind float", "kind tuple") and not is_tensor(value):
                self._try_each(slot, value_variants(other.value))
        if isinstance(value, str) or "str" in kinds:
            self._vary_text(slot, text, about)
        parts = self._main.parts
        if any(slot == part.last_positional and part.form for part in parts):
            about["left out"] = self._try({slot: LEFT_OUT}, f"{slot} left out")

    def _try_each(self, slot: str, variants: Iterator[Variant]) -> None:
        passed, failed = self._passed[slot], self._failed[slot]
        for variant in variants:
            if variant.label in passed:
                continue
            what = f"{slot} {variant.label.split()[0]}"
            if failure := self._try({slot: variant.value}, what):
                failed.setdefault(variant.label, []).append((variant, failure))
            else:
                passed[variant.label] = variant
                failed.pop(variant.label, None)

    def _vary_text(self, slot: str, documentation: str, about: dict[str, Any]) -> None:
        self._try_each(slot, iter([Variant(f"text {NO_SUCH_STRING}", NO_SUCH_STRING)]))
        failures = self._failed[slot].get(f"text {NO_SUCH_STRING}")
        if not failures:
            return
        value = self._values[slot]
        words = documents.quoted_words(f"{failures[0][1].message} {documentation}")[:24]
        own = [value, value.swapcase()] if isinstance(value, str) else []
        words = [*own, *words, *(word.lower() for word in words)]
        self._try_each(slot, (Variant(f"text {w}", w) for w in dict.fromkeys(words)))
        about["texts"] = {
            label[5:]: each[0][1] for label, each in self._failed[slot].items() if "text " in label
        }

    def _confirm(self, slot: str, families: list[str]) -> None:
        for label, failures in self._failed[slot].items():
            family, _, detail = label.partition(" ")
            if family not in families or (family == "text" and detail != NO_SUCH_STRING):
                continue
            is_between = family in ("int", "float") and detail not in _BOUNDARIES
            if self._passes_elsewhere(slot, label) or is_between:
                continue
            variant = failures[0][0]
            rescuers, jointly = [], []
            for others in self._joint_changes(slot, [each for each, _ in failures]):
                failure = self._try(others, f"{slot} {family}")
                if failure is None:
                    rescuers = sorted(set(others) - {slot})
                    break
                jointly.append(failure)
            is_joint = bool(rescuers)
            refused = self._notes["slots"][slot]["refused"]
            if not rescuers and (alike := refused.get(_FARES_LIKE.get(label))):
                rescuers = alike["rescuers"]
            elif not rescuers:
                rescuers = self._rescuers({slot: variant.value}, family)
            refused[label] = {
                "failures": list(dict.fromkeys(failure for _, failure in failures)),
                "twin": variant.is_twin,
                "jointly": list(dict.fromkeys(jointly))[:3],
                "joint": is_joint,
                "rescuers": rescuers,
            }

    def _passes_elsewhere(self, slot: str, label: str) -> bool:
        for other in self._others:
            if slot not in other.values:
                continue
            value = other.values[slot]
            own = [*kind_variants(value, None), *value_variants(value)]
            variants = [each for each in own if each.label == label][:2]
            for variant in variants or [self._failed[slot][label][0][0]]:
                if not self._try({slot: variant.value}, f"{slot} {label.split()[0]}", other):
                    self._passed[slot][label] = variant
                    return True
        return False

    def _joint_changes(self, slot: str, variants: list[Variant]) -> Iterator[Changes]:
        """With changes that might fail by themselves, but suit this one."""
        values, first = self._values, variants[0]
        family, _, detail = first.label.partition(" ")
        others = [each for each in values if each != slot and each in self._failed]
        tensors = [each for each in self._tensors if each != slot]
        if first.edit:
            trait = (lambda a: a.data.dtype) if family == "dtype" else (lambda a: a.data.ndim)
            alike = tuple(each for each in tensors if trait(values[each]) == trait(values[slot]))
            groups = [alike, tuple(tensors), *((each,) for each in tensors[:4])]
            for group, variant in itertools.product(filter(None, dict.fromkeys(groups)), variants):
                yield {slot: variant.value, **{s: variant.edit(values[s]) for s in group}}
        peers = [each for each in others if kind_of(values[each]) == kind_of(values[slot])]
        if family in ("kind", "int", "float", "type") and peers:
            yield dict.fromkeys([slot, *peers], first.value)
        for other in others:
            kind = kind_of(values[other])
            if family in ("int", "float") and kind in ("int", "float"):
                for number in (-99, 99):
                    yield {slot: first.value, other: type(values[other])(number)}
            elif family == "rank" and kind == "int":
                yield from ({slot: first.value, other: number} for number in (0, -1, 1))
            elif family in ("rank", "length") and kind in ("tuple", "list") and values[other]:
                for variant in value_variants(values[other]):
                    if variant.label in (f"length {detail}", "length 1"):
                        yield {slot: first.value, other: variant.value}
            elif family == "length" and is_tensor(values[other]):
                more = int(detail) - described(values[slot]).get("length", int(detail))
                ranks = (f"rank {detail}", f"rank {values[other].data.ndim + more}")
                for variant in value_variants(values[other]):
                    if variant.label in ranks:
                        yield from ({slot: v.value, other: variant.value} for v in variants)
            elif family == "type" and is_tensor(values[other]):
                yield {slot: first.value, other: values[other].typed(detail)}

    def _contexts(self, slot: str, family: str) -> Iterator[Any]:
        """Values that pass in `slot`, and might switch a check of another off."""
        passed = self._passed[slot]
        own = kind_of(self._values[slot])
        texts = 0
        for label, variant in passed.items():
            sort, _, detail = label.partition(" ")
            texts += sort == "text"
            # Where anything passes for a flag, flipping it has said all.
            is_other_kind = sort == "kind" and own != "bool" and detail in _TELLING_KINDS
            if sort == "flag" or is_other_kind or (sort == "text" and texts <= 6):
                yield variant.value
            elif label in ("int 0", "int 2", "float 0.0", "float 1.0", "float 0.5"):
                if variant.value != self._values[slot]:
                    yield variant.value
            elif label in ("dtype int32", "dtype float32", "type int32", "type float32"):
                if family in ("kind", "dtype", "type", "int", "float"):
                    yield variant.value
            elif label in ("rank 1", "rank 4") and family != "dtype":
                yield variant.value

    def _rescuers(self, changes: Changes, family: str) -> list[str]:
        what = f"{next(iter(changes))} {family}"
        return [
            other
            for other in self._failed
            if other not in changes
            and any(
                self._try({**changes, other: value}, f"{what} {other}") is None
                for value in self._contexts(other, family)
            )
        ]

    def _resized(self, sizes: tuple[Size, ...], size: int) -> Changes:
        changes: dict[str, Any] = {}
        for slot, axis in sizes:
            array = changes.get(slot, self._values[slot])
            shape = () if axis is None else array.data.shape
            changes[slot] = (
                size if axis is None else array.shaped((*shape[:axis], size, *shape[axis + 1 :]))
            )
        return changes

    def _find_ties(self) -> None:
        """Sizes that must be equal: none may change alone, but all may together."""
        by_size: dict[int, list[Size]] = {}
        for slot, value in self._values.items():
            sizes = enumerate(value.data.shape) if is_tensor(value) else [(None, value)]
            for axis, size in sizes:
                if type(size) is int and 1 < size < 600 and self._tensors:
                    by_size.setdefault(size, []).append((slot, axis))
        for size, places in by_size.items():
            bound = [
                place
                for place in (places if len(places) > 1 else ())
                if all(self._try(self._resized((place,), n), "tie") for n in (size + 1, size * 2))
            ]
            for count in sorted({2, 3, len(bound) // 2, len(bound)} - {0, 1}):
                for group in itertools.islice(itertools.combinations(bound, count), 40):
                    is_free = set(group) <= set(bound)
                    if is_free and not self._try(self._resized(group, size + 1), "tie"):
                        bound = [place for place in bound if place not in group]
                        self._note_tie(group, size)

    def _note_tie(self, group: tuple[Size, ...], size: int) -> None:
        alone = [self._resized((place,), size + 1) for place in group]
        self._notes["ties"].append(
            {
                "sizes": group,
                "failures": [self._try(changes, "tie") for changes in alone],
                "broadcasts": any(not self._try(self._resized((p,), 1), "tie") for p in group),
                "rescuers": sorted({s for each in alone[:2] for s in self._rescuers(each, "tie")}),
            }
        )


def _facts_of(result: Any, values: Changes) -> set[str]:
    if isinstance(result, tuple):
        return {"tuple", f"tuple {len(result)}"}
    if not isinstance(result, mindspore.Tensor):
        return {kind_of(result)}
    dtype = str(result.dtype).lower()
    facts = {"Tensor", f"dtype {dtype}"}
    for slot, value in values.items():
        if isinstance(value, Array):
            facts |= {f"shape of {slot}"} if value.data.shape == result.shape else set()
            facts |= {f"dtype of {slot}"} if str(value.data.dtype) == dtype else set()
    return facts


def running_seeds(name: str, announce: Callable[[str], bool]) -> list[list[Subject]]:
    """By form. A constructor is studied alone only if nothing that it built could be called."""
    subjects = [Subject(name, seed) for seed in seeds_of(name, announce)]
    subjects = [subject for subject in subjects if subject.run({})[0] is None]
    by_form: dict[tuple[str, ...], dict[str, Subject]] = {}
    for subject in [each for each in subjects if each.then] or subjects:
        looks = repr([described(value) for value in subject.values.values()])
        by_form.setdefault(subject.forms, {}).setdefault(looks, subject)
    return [list(alike.values())[:4] for alike in by_form.values()][:_MOST_FORMS]


def study(name: str, announce: Callable[[str], bool], seconds: float) -> list[dict[str, Any]]:
    forms = running_seeds(name, announce)
    studies = (Study(seeds, announce, seconds / len(forms) ** 0.5).notes() for seeds in forms)
    return [notes for notes in studies if notes]
