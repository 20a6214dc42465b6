"""Draws the form of an API's result: a tuple of so many, or a Tensor like one of its inputs."""

from __future__ import annotations

from evidence import Evidence


class Results(Evidence):
    def facts(self) -> list[str]:
        facts: list[str] = self._notes.get("results", [])
        if not facts or self._delegates:
            return []
        settings = [slot for slot in self._seed if slot not in self._tensors]
        # An argument that could not be varied might have changed anything.
        unless = [f"unless {slot}" for slot in settings if self._is_opaque(slot, deeply=True)]
        if any(map(self._is_stuck, settings)):
            facts = [fact for fact in facts if not fact.startswith("shape")]
        shapes = [fact for fact in facts if fact.startswith("shape of")]
        dtypes = [fact for fact in facts if fact.startswith("dtype of")]
        if not dtypes and any(len(self._passed(slot, "dtype")) > 2 for slot in self._tensors):
            dtypes = [fact for fact in facts if fact.startswith("dtype")]
        kinds = [fact for fact in facts if not fact.startswith(("shape", "dtype"))]
        return [*kinds, *shapes[-1:], *dtypes[:1], *unless]

    def _is_stuck(self, slot: str) -> bool:
        kind = self._kind(slot)
        if kind == "int":
            return len(self._passed(slot, "int")) < 2
        return kind in ("tuple", "list") and len(self._passed(slot, "length")) < 2
