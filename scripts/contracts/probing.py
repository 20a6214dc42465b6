"""Varies the arguments of one API, and notes what happened. `clauses.py` draws the conclusions.

A variant that fails may do so only because of the other arguments. So each failure is tried again
with those changed: a change that lets it pass is a *rescue*.
"""

from __future__ import annotations

import contextlib
import itertools
import re
import zlib
from collections.abc import Iterator
from typing import Any

import documents
from evidence import NO_SUCH_STRING, Notes, template_of, unusable_words
from keywords import hidden_keywords
from seeds import seeds_of
from shrinking import shrunk
from subjects import RECEIVER, Failure, Subject
from trial import Announce, Changes, OutOfTime, Trial
from tying import tied_counts, tied_sizes
from variants import Variant, kind_variants, receiver_variants, value_variants

from samples import described, is_tensor, kind_of

_MOST_FORMS = 9
_MOST_WORDS = 80
_BOUNDARIES = ("-50", "-2", "-1", "0", "-0.001", "0.0", "1.0", "1.001")
_GROUPS = re.compile(
    r"(kind (?:str|dtype|class|Cell))|(kind (?:tuple|list))|(d?type u?int\d+)|(d?type float\d+)|"
    r"(rank [3-6])|(length [3-8])|((?:int|each) -(?:50|2))"
)
# A Primitive has no Python between its caller and its checks of types.
_NEVER_RESCUED = re.compile(
    r"kind (str|dtype|class|Cell|ndarray|tuple|list)|dtype (bool|complex64)"
)


class Study:
    """Of the seeds of one form. `earlier` are the notes of a neighbouring release."""

    def __init__(self, seeds: list[Subject], announce: Announce, seconds: float, earlier: Notes):
        self._earlier = earlier
        self._main, self._others = seeds[0], seeds[1:]
        self._trial = Trial(self._main, announce, seconds)
        self._try, self._passed = self._trial.run, self._trial.passed
        self._values, self._tensors = self._main.values, self._trial.tensors
        self._failed: dict[str, dict[str, list[tuple[Variant, Failure]]]] = {}
        self._notes: dict[str, Any] = {
            "forms": self._main.forms,
            "names": [part.names for part in self._main.parts],
            "seeds": [{s: described(v) for s, v in each.values.items()} for each in seeds],
            "defaults": {
                s: described(v) for part in self._main.parts for s, v in part.defaults.items()
            },
            "slots": {},
            "ties": [],
            "counts": [],
        }

    def notes(self) -> dict[str, Any] | None:
        """None if the seed itself stops passing, as nothing can then be believed.

        What users give most is confirmed first, in case the time runs out.
        """
        given = [slot for slot in self._values if slot in self._main.given]
        try:
            self._try({}, "seed")
            self._shorten()
            for slot in self._values:
                # A slot that is left out here becomes a condition of every clause.
                if slot in given or self._trial.has_half_left:
                    self._vary(slot)
            self._notes["ties"] += tied_sizes(self._trial)
            self._notes["counts"] += tied_counts(self._trial)
            for slot in sorted(given, key=lambda slot: slot not in self._tensors):
                self._confirm(slot)
            self._notes["results"] = self._trial.results()
            for slot in [slot for slot in self._failed if slot not in given]:
                self._confirm(slot)
            self._notes["results"] = self._trial.results()
        except OutOfTime:
            self._notes["unfinished"] = True
        for slot, about in self._notes["slots"].items():
            about.setdefault("passed", sorted(self._passed[slot]))
        if self._main.run({})[0]:
            return None
        # Last of all, as a context setter keeps whatever nonsense it is given.
        with contextlib.suppress(OutOfTime):
            self._notes["keywords"] = hidden_keywords(self._trial)
        return self._notes

    def _shorten(self) -> None:
        shorter = self._main.without_last()
        if shorter and (failure := self._try({}, "short", shorter)):
            (slot,) = self._main.given - shorter.given
            self._notes["short"] = {
                "slot": slot,
                "form": shorter.parts[-1].written_form,
                "kinds": {
                    s: described(v)["kind"]
                    for s, v in self._values.items()
                    if s in shorter.given
                    and (shorter.parts[-1].owns(s) or (s == RECEIVER and is_tensor(v)))
                },
                "failure": failure,
            }

    def _vary(self, slot: str) -> None:
        value = self._values[slot]
        if slot not in self._main.given and self._try({slot: value}, slot):
            return
        kinds, text = self._main.documentation(slot)
        about = self._notes["slots"][slot] = {"documented": sorted(kinds), "refused": {}}
        self._failed[slot], self._passed[slot] = {}, {}
        like = self._values[self._tensors[0]] if self._tensors else None
        if slot != RECEIVER:
            self._try_each(slot, kind_variants(value, like))
        elif is_tensor(value):
            self._try_each(slot, receiver_variants(value))
        self._try_each(slot, value_variants(value))
        for label, other in list(self._passed[slot].items()):
            if label == "kind dtype" and "dtype" in kinds:
                self._try_each(slot, itertools.islice(value_variants(other.value), 2))
            elif label in ("kind int", "kind float", "kind tuple") and not is_tensor(value):
                self._try_each(slot, value_variants(other.value))
        if isinstance(value, str) or "str" in kinds:
            self._vary_text(slot, text, about)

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
        message = str(self._main.last_error)
        words = documents.quoted_words(f"{message} {documentation}")[:_MOST_WORDS]
        about["quoted"] = documents.quoted_words(message.replace(NO_SUCH_STRING, ""))
        about["mentioned"] = documents.quoted_words(documentation)
        own = [value, value.swapcase()] if isinstance(value, str) else []
        words = [*own, *words, *(word.lower() for word in words)]
        if NO_SUCH_STRING in message and len(about["quoted"]) < 5:
            words += documents.usual_words()
        self._try_each(slot, (Variant(f"text {w}", w) for w in dict.fromkeys(words)))
        for word in [label[5:] for label in self._passed[slot] if "text " in label][:1]:
            self._try_each(slot, iter([Variant(f"text {word.swapcase()}", word.swapcase())]))
        about["texts"] = {
            label[5:]: each[0][1] for label, each in self._failed[slot].items() if "text " in label
        }

    def _confirm(self, slot: str) -> None:
        """Where each variant fared as in the neighbouring release, its rescues are taken over."""
        about, earlier = self._notes["slots"][slot], self._earlier.get("slots", {}).get(slot, {})
        outcomes = [
            (label, first.error, template_of(first.message), first.is_late, first.is_of_device)
            for label, ((_, first), *_) in self._failed[slot].items()
        ]
        seen = repr([list(self._passed), sorted(self._passed[slot]), outcomes])
        digest = zlib.crc32(seen.encode())
        if earlier.get("digest") == digest:
            about.update(refused=earlier["refused"], passed=earlier["passed"])
        else:
            self._seek_rescues(slot)
        about["digest"] = digest

    def _seek_rescues(self, slot: str) -> None:
        rescuers_of: dict[tuple[object, str], list[str]] = {}
        for label, failures in self._failed[slot].items():
            family, _, detail = label.partition(" ")
            if family in ("flag", "larger") or (family == "text" and detail != NO_SUCH_STRING):
                continue
            is_between = family in ("int", "float") and detail not in _BOUNDARIES
            if self._passes_elsewhere(slot, label) or is_between:
                continue
            variant, first = failures[0]
            changes = {slot: variant.value}
            rescuers, jointly = [], []
            for others in self._joint_changes(slot, [each for each, _ in failures]):
                failure = self._try(others, f"{slot} {family}")
                if failure is None:
                    rescuers = sorted(set(others) - {slot})
                    break
                jointly.append(failure)
            is_joint = bool(rescuers)
            key = (self._group(label, first), template_of(first.message))
            if self._main.is_primitive and _NEVER_RESCUED.fullmatch(label):
                rescuers_of[key] = []
            if not is_joint and key not in rescuers_of:
                rescuers_of[key] = self._trial.rescuers(changes, family)
            self._notes["slots"][slot]["refused"][label] = {
                "failures": list(dict.fromkeys(failure for _, failure in failures)),
                "twin": variant.is_twin,
                "jointly": list(dict.fromkeys(jointly))[:3],
                "joint": is_joint,
                "rescuers": rescuers or rescuers_of[key],
                "indifferent": [] if is_joint else self._indifferent(changes, first),
            }

    def _group(self, label: str, failure: Failure) -> object:
        """To save time, variants of one group that fail alike are taken to be rescued alike."""
        is_by_validator = self._main.is_class and not failure.is_late
        if is_by_validator and label != "kind None":
            return label.partition(" ")[0]
        group = _GROUPS.fullmatch(label)
        return group.lastindex if group else label

    def _indifferent(self, changes: Changes, failure: Failure) -> list[str]:
        """Switches with positions that fail anyway, but in which this failure still comes first."""
        found = []
        for other, failed in self._failed.items():
            unusable = [f"text {word}" for word in unusable_words(self._notes["slots"][other])]
            positions = [
                failures[0][0].value
                for label, failures in failed.items()
                if label.startswith("flag") or label in unusable
            ]
            outcomes = (self._try({**changes, other: v}, f"{other} switch") for v in positions)
            if positions and other not in changes and all(each == failure for each in outcomes):
                found.append(other)
        return found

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
        peers = [each for each in peers if RECEIVER not in (slot, each)]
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


def running_seeds(name: str, announce: Announce) -> list[list[Subject]]:
    """By form. A constructor is studied alone only if nothing that it built could be called."""

    def runs(subject: Subject) -> bool:
        return announce("seed") and subject.run({})[0] is None

    distinct: dict[str, Subject] = {}
    for subject in (Subject(name, seed) for seed in seeds_of(name, announce)):
        distinct.setdefault(subject.looks, subject)
    subjects = list(filter(runs, distinct.values()))
    subjects = [
        Subject(name, shrunk(each.seed, lambda seed: runs(Subject(name, seed))))
        for each in [each for each in subjects if each.then] or subjects
    ]
    # The list grows as it is read, so that a shorter form is shortened again.
    for subject in subjects:
        if subject.parts[-1].form and (shorter := subject.without_last()) and runs(shorter):
            subjects.append(shorter)
    by_form: dict[tuple[str, ...], dict[str, Subject]] = {}
    for subject in subjects:
        by_form.setdefault(subject.forms, {}).setdefault(subject.looks, subject)
    return [_richest_first(list(alike.values()))[:4] for alike in by_form.values()][:_MOST_FORMS]


def _richest_first(seeds: list[Subject]) -> list[Subject]:
    """Only the first is varied, and an argument that is None has no value to vary."""
    return sorted(seeds, key=lambda seed: sum(value is None for value in seed.values.values()))


def study(name: str, announce: Announce, seconds: float, earlier: list[Notes]) -> list[Notes]:
    forms, studies = running_seeds(name, announce), []
    for seeds in forms:
        alike = next((each for each in earlier if tuple(each["forms"]) == seeds[0].forms), {})
        studies.append(Study(seeds, announce, seconds / len(forms) ** 0.5, alike).notes())
    return [notes for notes in studies if notes]
