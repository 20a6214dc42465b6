"""Cuts `Model.train`, `fit`, `eval` and `build` through their arguments, so sink mode follows."""

from __future__ import annotations

import inspect
import os
import re
import shutil
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ..libraries import ms
from .activity import wrap
from .loops import EPOCHS

if TYPE_CHECKING:
    from .cutting import Rehearsal

_ROUND_NUMBERS = (100, 50, 20, 10, 5)


class ModelCuts:
    def __init__(self, rehearsal: Rehearsal) -> None:
        self._rehearsal = rehearsal
        # MindSpore keeps a data set's queue on the data set, so each is shortened once.
        self._short: dict[int, tuple[Any, Any]] = {}
        for name in ("train", "fit", "eval", "build"):
            wrap(ms.Model, name, self._call)

    def _call(self, method: Any, *arguments: Any, **options: Any) -> Any:
        rehearsal = self._rehearsal
        try:
            bound = inspect.signature(method).bind(*arguments, **options)
        except TypeError:
            return method(*arguments, **options)
        given, start = bound.arguments, rehearsal.program.tick()
        trains = method.__name__ in ("train", "fit")
        cuts, batches = [], None
        for name in ("train_dataset", "valid_dataset"):
            if isinstance(given.get(name), ms.dataset.Dataset):
                size = given[name].get_dataset_size()
                batches = size if batches is None else batches
                if size > rehearsal.steps:
                    given[name] = self._shortened(given[name])
                    cuts.append(("batches", rehearsal.steps, size))
        if type(given.get("sink_size")) is int and given["sink_size"] > 0:
            if given.get("dataset_sink_mode") and ms.get_context("device_target") != "CPU":
                batches = given["sink_size"]
            given["sink_size"] = min(given["sink_size"], rehearsal.steps)
        last, first = given.get("epoch"), given.get("initial_epoch", 0)
        callbacks = given.get("callbacks") or []
        callbacks = callbacks if isinstance(callbacks, list) else [callbacks]
        if type(last) is int and type(first) is int and last - first > EPOCHS:
            given["epoch"] = first + EPOCHS
            cuts.append(("epochs", EPOCHS, last - first))
            if trains and rehearsal.jumps:
                rehearsal.has_jumped = True
                given["callbacks"] = [_renumbering(first, last), *callbacks]
        for unit, ran, total in cuts if method.__name__ != "build" else ():
            rehearsal.note_cut(unit, ran, total, start)
        try:
            result = method(*bound.args, **bound.kwargs)
        finally:
            if cuts:
                rehearsal.blame.note_cut(start)
        rehearsal.activity.add("trainings" if trains else "passes")
        for callback in callbacks if trains and cuts else ():
            _name_as_in_full(callback, last, batches)
        return result

    def _shortened(self, dataset: Any) -> Any:
        if id(dataset) not in self._short:
            self._short[id(dataset)] = dataset, dataset.take(self._rehearsal.steps)
            # With a second consumer, MindSpore would refuse the user's own pipeline.
            dataset.parent.pop()
        return self._short[id(dataset)][1]


def _renumbering(done: int, last: int) -> Any:
    """Callbacks see the first epoch, a round one and the last, as they act on such numbers."""
    rounded = ((last - 1) // each * each for each in _ROUND_NUMBERS)
    numbers = iter([done + 1, next((n for n in rounded if n > done + 1), done + 2), last])

    class Renumbering(ms.train.Callback):  # type: ignore[misc]
        def on_train_begin(self, run_context: Any) -> None:
            run_context.original_args().epoch_num += last - done - EPOCHS

        def on_train_epoch_begin(self, run_context: Any) -> None:
            run_context.original_args().cur_epoch_num = next(numbers, last)

    return Renumbering()


def _name_as_in_full(callback: Any, epochs: Any, batches: int | None) -> None:
    """The script may load the last checkpoint by the name that a full run gives it."""
    latest = getattr(callback, "latest_ckpt_file_name", None)
    if isinstance(callback, ms.train.ModelCheckpoint) and latest and batches:
        name = re.sub(r"-\d+_\d+(?=\.\w+$)", f"-{epochs}_{batches}", latest)
        with suppress(OSError):
            if not os.path.exists(name):
                shutil.copyfile(latest, name)
