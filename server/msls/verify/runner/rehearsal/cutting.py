"""Cuts a script's passes over data and its training short, and keeps a list of the cuts."""

from __future__ import annotations

import builtins
import dis
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from itertools import repeat
from typing import Any

from .activity import Activity, wrap
from .blame import Blame
from .instrumenting import Program
from .loops import Loop
from .model_cuts import ModelCuts


class Rehearsal:
    """The rewritten code calls `each`, `turns` and `waives`.

    If it `jumps`, a cut loop goes on to its last turn. `changed` hears of each new cut.
    """

    def __init__(
        self, folders: list[str], steps: int, jumps: bool, changed: Callable[[], None]
    ) -> None:
        self.program = Program(folders)
        self.blame = Blame(self.program)
        self.activity = Activity(self.program.compiled)
        self.steps = steps
        self.jumps = jumps
        self.has_jumped = False
        self.cuts: dict[tuple[str, int, str], dict[str, Any]] = {}
        self.waived: list[list[Any]] = []
        self._changed = changed
        self._loops: list[Loop] = []
        self._starts: list[int] = []
        self._fetching: Loop | None = None
        vars(builtins)["__rehearsal__"] = self
        self.program.follow_imports()
        ModelCuts(self)
        iterators = import_module("mindspore.dataset.engine.iterators")
        wrap(iterators.Iterator, "__next__", self._next_batch)

    def note_cut(self, unit: str, ran: int, total: int | None, since: int) -> None:
        """On the user's line that is running."""
        frame: Any = sys._getframe()
        while frame.f_back and not self.program.owns(frame.f_code.co_filename):
            frame = frame.f_back
        self._note_cut_at(frame.f_code.co_filename, frame.f_lineno, unit, ran, total, since)

    def _note_cut_at(
        self, path: str, line: int, unit: str, ran: int, total: int | None, since: int
    ) -> None:
        self.blame.note_cut(since)
        if (path, line, unit) not in self.cuts:
            place = [os.path.abspath(path), line]
            self.cuts[path, line, unit] = {"at": place, "unit": unit, "ran": ran, "total": total}
            self._changed()

    def waives(self, index: int) -> bool:
        """Whether to go on past a check that has just failed."""
        path, node, _ = self.program.statements[index]
        if not self.cuts or not self.blame.explains_check(index, sys._getframe(1)):
            return False
        if [path, node.lineno] not in self.waived:
            self.waived.append([path, node.lineno])
        return True

    def each(self, index: int, iterable: Any) -> Iterable[Any]:
        if not self.activity.is_script:
            return iterable  # type: ignore[no-any-return]
        loop = Loop(self.program.statements[index].node, iterable, self.activity, self.steps)
        return self._each(index, loop, iter(iterable))

    def turns(self, index: int) -> Iterator[Callable[[Any], bool]]:
        """A `while` calls each item with its condition, and skips its body if told to."""
        goes_on = True

        def check(condition: Any) -> bool:
            nonlocal goes_on
            goes_on = bool(condition)
            return goes_on

        for _ in self.each(index, repeat(None)):
            yield check
            if not goes_on:
                return

    def _each(self, index: int, loop: Loop, items: Iterator[Any]) -> Iterator[Any]:
        is_outermost = not self._loops
        start = self.program.tick()
        self._loops.append(loop)
        self._starts.append(start)
        try:
            self._fetching = loop
            for item in items:
                self._fetching = None
                may_jump = self.jumps and (is_outermost or loop.kind == "epochs")
                if loop.kind and loop.has_had_enough(may_jump):
                    yield from self._last_turns(index, loop, may_jump, start)
                    break
                yield item
                loop.end_turn()
                self._fetching = loop
        finally:
            self._fetching = None
            del self._starts[self._loops.index(loop)]
            self._loops.remove(loop)
            if loop.kind:
                self.activity.add("passes" if loop.kind == "batches" else "trainings")

    def _last_turns(self, index: int, loop: Loop, may_jump: bool, start: int) -> Iterator[Any]:
        later = []
        if may_jump and loop.kind != "batches" and loop.counts_up:
            frame = sys._getframe(2)
            later = loop.later_turns({**frame.f_globals, **frame.f_locals})
        total = None if loop.items is None else len(loop.items)
        ran = loop.turns + len(later)
        is_cut = total is None or ran < total
        if is_cut:
            path, node, _ = self.program.statements[index]
            self.has_jumped |= bool(later)
            self._note_cut_at(path, node.lineno, str(loop.kind), ran, total, start)
        yield from later
        if is_cut:
            self.blame.note_cut(start)

    def _next_batch(self, fetch: Any, iterator: Any) -> Any:
        """`next(iterator)` always gets its batch, and it is the loop around it that is cut."""
        if not self.activity.is_script:
            return fetch(iterator)
        state = vars(iterator).setdefault("_rehearsed", _Pass())
        loop = self._loops[-1] if self._loops else None
        if not _is_in_for(sys._getframe(2)):
            batch = fetch(iterator)
            self.activity.add("batches")
            return batch
        if state.loop is not loop:
            state.loop, state.batches = loop, 0
        if self._fetching:
            self._fetching.note_drawing()
        try:
            batch = state.next_of(lambda: fetch(iterator))
            if state.batches > self.steps:
                state.is_behind = True
                since = self._starts[-1] if self._fetching else self.program.now
                self.note_cut("batches", self.steps, _known_size(iterator), since)
                raise StopIteration
        except StopIteration:
            state.batches = 0
            self.activity.add("passes")
            raise
        self.activity.add("batches")
        return batch


class _Pass:
    """An iterator may serve many epochs. After a cut it `is_behind`, in the epoch that was cut."""

    def __init__(self) -> None:
        self.loop: Loop | None = None
        self.batches = 0
        self.is_behind = False

    def next_of(self, fetch: Callable[[], Any]) -> Any:
        try:
            batch = fetch()
        except StopIteration:
            if not self.is_behind:
                raise
            self.is_behind = False
            try:
                batch = fetch()
            except RuntimeError:
                raise StopIteration from None
            self.is_behind = True
        self.batches += 1
        return batch


def _is_in_for(frame: Any) -> bool:
    code, at = frame.f_code.co_code, frame.f_lasti
    while code[at] == dis.EXTENDED_ARG:
        at += 2
    return bool(dis.opname[code[at]] in ("FOR_ITER", "GET_ITER"))


def _known_size(iterator: Any) -> int | None:
    """Asking for it could take a whole pass."""
    size = getattr(getattr(iterator, "_Iterator__ori_dataset", None), "dataset_size", None)
    return size if isinstance(size, int) and size > 0 else None
