"""Runs the probes of one form of one API, within a budget, and keeps what its results share."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import mindspore
import numpy as np
from subjects import Failure, Subject
from variants import Variant

from samples import Array, is_tensor, kind_of

Changes = Mapping[str, Any]
# Is told of each probe, and says whether it is safe to make.
Announce = Callable[[str], bool]
SKIPPED = Failure("Skipped", "", False, False)
_TELLING_KINDS = ("None", "int", "float", "tuple", "Tensor", "Parameter")


class OutOfTime(Exception):
    pass


class Trial:
    """`passed` has, for each slot that has been varied, the variants that ran."""

    def __init__(self, subject: Subject, announce: Announce, seconds: float) -> None:
        self.subject = subject
        self.values = subject.values
        self.tensors = [slot for slot, value in self.values.items() if is_tensor(value)]
        self.passed: dict[str, dict[str, Variant]] = {}
        self._announce = announce
        self._seconds = seconds
        self._deadline = time.process_time() + seconds
        self._facts: set[str] | None = None
        self._varied: dict[str, set[object]] = {"shape": set(), "dtype": set()}

    @property
    def has_half_left(self) -> bool:
        return time.process_time() < self._deadline - self._seconds / 2

    def run(self, changes: Changes, what: str, subject: Subject | None = None) -> Failure | None:
        if time.process_time() > self._deadline:
            raise OutOfTime
        if not self._announce(what):
            return SKIPPED
        subject = subject or self.subject
        failure, result = subject.run(changes)
        if failure is None:
            facts = _facts_of(result, {**subject.values, **changes})
            self._facts = facts if self._facts is None else self._facts & facts
            if isinstance(result, mindspore.Tensor):
                self._varied["shape"].add(tuple(result.shape))
                self._varied["dtype"].add(str(result.dtype))
        return failure

    def results(self) -> list[str]:
        """What held of every result. A likeness that never had a chance to end is left out."""
        unproven = tuple(f"{what} of" for what, seen in self._varied.items() if len(seen) < 2)
        return sorted(fact for fact in self._facts or () if not fact.startswith(unproven))

    def rescuers(self, changes: Changes, family: str) -> list[str]:
        """The other slots in which some value, harmless by itself, lets these changes pass."""
        what = f"{next(iter(changes))} {family}"
        return [
            other
            for other in self.passed
            if other not in changes
            and any(
                self.run({**changes, other: value}, f"{what} {other}") is None
                for value in self._contexts(other, family)
            )
        ]

    def _contexts(self, slot: str, family: str) -> Iterator[Any]:
        own = kind_of(self.values[slot])
        texts = 0
        for label, variant in self.passed[slot].items():
            sort, _, detail = label.partition(" ")
            texts += sort == "text"
            # Where anything passes for a flag, flipping it has said all.
            is_other_kind = sort == "kind" and own != "bool" and detail in _TELLING_KINDS
            if sort in ("flag", "larger") or is_other_kind or (sort == "text" and texts <= 6):
                yield variant.value
            elif label in ("int 0", "int 2", "float 0.0", "float 1.0"):
                if variant.value != self.values[slot]:
                    yield variant.value
            elif label in ("dtype int32", "dtype float32", "type int32", "type float32"):
                if family in ("kind", "dtype", "type", "int", "float"):
                    yield variant.value
            elif label in ("rank 1", "rank 4") and family != "dtype":
                yield variant.value


def _facts_of(result: Any, values: Changes) -> set[str]:
    if isinstance(result, tuple):
        return {f"tuple {len(result)}"}
    if not isinstance(result, mindspore.Tensor):
        return set()
    dtype = str(result.dtype).lower()
    facts = {"Tensor", f"dtype {dtype}"}
    arrays = {slot: value.data for slot, value in values.items() if isinstance(value, Array)}
    for slot, data in arrays.items():
        facts |= {f"shape of {slot}"} if data.shape == result.shape else set()
        facts |= {f"dtype of {slot}"} if str(data.dtype) == dtype else set()
    with contextlib.suppress(ValueError):
        if np.broadcast_shapes(*(data.shape for data in arrays.values())) == result.shape:
            facts.add("shape of *")
    return facts
