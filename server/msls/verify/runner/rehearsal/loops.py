"""Decides, from what its turns do, whether a user's loop is cut and which turns still run."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from numbers import Integral
from typing import Any

from ..scopes import last_name
from .activity import Activity
from .instrumenting import words_of

EPOCHS = 3
_MAX_EXTRA_TURNS = 2
_MAX_SEARCHED_TURNS = 100_000
# A short list holds phases or settings, each with code of its own.
_MAX_PHASES = 8
_STEPS = re.compile(r"epoch|step|iters?\b|iteration")
_BATCHES = re.compile(r"batch|data_?set")


class Loop:
    """One execution of a `for` or a `while`. `items` are its values, if they can be indexed."""

    def __init__(self, node: ast.stmt, iterable: Any, activity: Activity, steps: int) -> None:
        self.node = node
        self.items = _sequence_in(iterable)
        self.turns = 0
        # "epochs", "steps" of training, "batches" of another pass, or None if it is not to be cut.
        self.kind: str | None = None
        self._activity = activity
        self._steps = steps
        self._counts = activity.settled()
        self._total = activity.total
        self._working_turns = 0
        self._draws = False

    def note_drawing(self) -> None:
        """Its own iterator gave a batch."""
        self._draws = True

    def end_turn(self) -> None:
        self.turns += 1
        if self._activity.total == self._total:
            return
        counts = self._activity.settled(ends_a_turn=True)
        kind = self._kind_of(counts - self._counts)
        self._counts, self._total = counts, self._activity.total
        if kind:
            self.kind = kind if self.kind in (None, "batches") else self.kind
            self._working_turns += 1

    def has_had_enough(self, may_jump: bool) -> bool:
        if self.kind == "epochs":
            return self._working_turns >= EPOCHS - (may_jump and self.counts_up)
        return self._working_turns >= self._steps

    @property
    def counts_up(self) -> bool:
        return self.items is not None and len(self.items) > 0 and _is_number(self.items[0])

    def _kind_of(self, done: Counter[str]) -> str | None:
        trains = done["updates"] or done["trainings"]
        computes = done["runs"] or done["gradients"]
        if done["layers"] and (done["optimizers"] or not trains):
            return None
        if (done["trainings"] or done["passes"]) and not self._draws:
            is_listed = self.items is not None and not isinstance(self.items, (range, _Numbered))
            if is_listed and (len(self.items or ()) <= _MAX_PHASES or not done["trainings"]):
                return None
            if not (trains or computes or "epoch" in self._words):
                return None
            return "epochs" if done["trainings"] or not trains else "steps"
        # Bare Parameters that are updated by hand are not watched.
        if trains or (done["gradients"] and _STEPS.search(self._words)):
            return "steps"
        if computes and (done["batches"] or self._reads_batches(done)):
            return "batches"
        return "epochs" if computes and "epoch" in self._words else None

    @property
    def _words(self) -> str:
        head = (getattr(self.node, part, None) for part in ("target", "iter", "test"))
        return " ".join(words_of(each) for each in head if each)

    def _reads_batches(self, done: Counter[str]) -> bool:
        """Before any training, a loop over arrays that runs a network may be making the data."""
        strides = isinstance(self.items, range) and self.items.step > 1
        may_be_data = not (self._counts["updates"] or done["gradients"])
        return "loader" in self._words or (
            not may_be_data and (strides or bool(_BATCHES.search(self._words)))
        )

    def later_turns(self, names: dict[str, Any]) -> list[Any]:
        """The last, and the first that meets each condition on the counter that none has met."""
        assert self.items is not None
        assert isinstance(self.node, ast.For)
        items, last = self.items, len(self.items) - 1
        counters = [each.id for each in ast.walk(self.node.target) if isinstance(each, ast.Name)]

        def meets(condition: Any, index: int) -> bool:
            item = items[index]
            names.update(zip(counters, item if isinstance(item, tuple) else [item]))
            return bool(eval(condition, names))

        chosen = [last]
        for condition in _conditions_on(counters, self.node):
            with suppress(Exception):
                if len(chosen) <= _MAX_EXTRA_TURNS and not any(
                    meets(condition, index) for index in (*range(self.turns), *chosen)
                ):
                    ahead = range(self.turns, min(last, _MAX_SEARCHED_TURNS))
                    chosen.append(next(index for index in ahead if meets(condition, index)))
        return [items[index] for index in sorted(chosen)]


class _Numbered:
    """`enumerate` of a range."""

    def __init__(self, items: range, start: int) -> None:
        self._items, self._start = items, start

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: int) -> tuple[int, int]:
        return self._start + index, self._items[index]


def _sequence_in(iterable: Any) -> Sequence[Any] | _Numbered | None:
    kind = type(iterable)
    if kind is range:
        with suppress(OverflowError):
            len(iterable)
            return iterable  # type: ignore[no-any-return]
    elif kind in (list, tuple):
        return iterable  # type: ignore[no-any-return]
    elif kind.__name__ == "ndarray" and iterable.ndim == 1 and iterable.dtype.kind == "i":
        return iterable.tolist() if len(iterable) <= _MAX_SEARCHED_TURNS else None
    elif kind is enumerate:
        state: Any = iterable.__reduce__()
        inner, start = state[1]
        if type(inner) is type(iter(range(0))):
            state = inner.__reduce__()
            (items,), taken = state[1:]
            return _Numbered(items[taken:], start)
    elif kind.__module__.startswith("tqdm"):
        return _sequence_in(getattr(iterable, "iterable", None))
    return None


def _is_number(item: Any) -> bool:
    return all(isinstance(each, Integral) for each in (item if type(item) is tuple else [item]))


def _conditions_on(counters: list[str], loop: ast.For) -> list[Any]:
    """Of each `if`, the parts that are about the counter and can be evaluated without effect."""

    def is_usable(part: ast.expr) -> bool:
        nodes = list(ast.walk(part))
        calls = {last_name(node.func) for node in nodes if isinstance(node, ast.Call)}
        return calls <= {"len", "int", "max", "min"} and any(
            isinstance(node, ast.Name) and node.id in counters for node in nodes
        )

    found = []
    for test in (node.test for node in ast.walk(loop) if isinstance(node, ast.If)):
        is_all = isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And)
        parts = list(filter(is_usable, getattr(test, "values") if is_all else [test]))  # noqa: B009
        if parts:
            joined = ast.BoolOp(ast.And(), parts) if len(parts) > 1 else parts[0]
            found.append(compile(ast.fix_missing_locations(ast.Expression(joined)), "", "eval"))
    return found
