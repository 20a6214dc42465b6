"""Draws the clauses that relate two arguments: equal dtypes, shapes and sizes."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import Any

from evidence import Evidence, Notes, Refusal

from msls.knowledge.contracts.clauses import Clause

_OF_COUNTS = re.compile(r"(?i)rank|dim|len|shape|number of elements")
# Only the product of the sizes has to agree.
_OF_PRODUCTS = re.compile(r"(?i)proposed_shape|reshape|product|numel|number of elements")
_NO_REFUSAL = {"failures": [], "jointly": [], "rescuers": [], "joint": False, "twin": False}


class Relations(Evidence):
    def clauses(self) -> Iterator[tuple[Clause, bool]]:
        yield from self._same_dtypes()
        yield from self._ties()
        yield from self._counts()

    def _counts(self) -> Iterator[tuple[Clause, bool]]:
        groups = self._notes["counts"]
        for group in groups:
            slots, failures = group["slots"], group["failures"]
            # Where a third takes part, two counts may be equal by chance.
            helpers = [{*other["slots"]} for other in groups if other is not group] + [
                {slot, *refusal.rescuers}
                for slot in self._seed
                for family in ("rank", "length")
                for refusal in self._refused(slot, family).values()
                if refusal.is_joint
            ]
            if any(each & {*slots} and each - {*slots} for each in helpers):
                continue
            if not all(each and _OF_COUNTS.search(each[1]) for each in failures):
                continue
            rescuers = [slot for slot in group["rescuers"] if slot not in slots]
            refusal = Refusal({**_NO_REFUSAL, "failures": failures, "rescuers": rescuers})
            for slot in slots[1:]:
                yield from self._grouped(
                    "count", slot, {"differs": refusal}, [], others=(slots[0],)
                )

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
        if kind in ("tuple", "list"):
            return bool(self._passed(slot, "larger"))
        return kind in ("bool", "str") and not self._is_opaque(slot, deeply=True)

    def _ties(self) -> Iterator[tuple[Clause, bool]]:
        by_pair: dict[tuple[str, str], list[tuple[Any, Any, Notes]]] = {}
        for tie in self._notes["ties"]:
            # A third number may be equal by chance, and need only divide the others.
            is_plain = len(tie["sizes"]) == 2 or all(axis is not None for _, axis in tie["sizes"])
            are_telling = all(
                f and not _OF_PRODUCTS.search(f[1]) and f[0] != "Skipped" for f in tie["failures"]
            )
            if is_plain and are_telling:
                for (first, one), (second, other) in itertools.combinations(tie["sizes"], 2):
                    if (first != second or len(tie["sizes"]) == 2) and (one, other) != (None, None):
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
        if (
            first != second
            and shapes[0] == shapes[1]
            and axes == {n for n, size in enumerate(shapes[0]) if size > 1}
        ):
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
