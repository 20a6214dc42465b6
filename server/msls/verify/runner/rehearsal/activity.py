"""Counts what MindSpore does for the script, which tells a training loop from any other."""

from __future__ import annotations

import os
import threading
import weakref
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from importlib import import_module
from typing import Any

from ..libraries import ms

_WATCHED_WEIGHTS = 16
_MAX_WATCHED_SIZE = 1 << 20


def wrap(owner: Any, name: str, around: Callable[..., Any]) -> None:
    """`around` gets the method, and then its arguments. A release may lack either."""
    method = getattr(owner, name, None) if owner is not None else None
    if method is not None:

        @wraps(method)
        def wrapper(*arguments: Any, **options: Any) -> Any:
            return around(method, *arguments, **options)

        setattr(owner, name, wrapper)


class Activity:
    """`counts` has `runs` of a network, `gradients`, `updates` of weights, and new `layers`.

    It also has new `optimizers`, `batches` drawn, and the `passes` and `trainings` that ended.
    """

    def __init__(self, compiled: set[tuple[str, int]]) -> None:
        self.counts: Counter[str] = Counter()
        # Grows with any count, so that an idle loop needs one comparison a turn.
        self.total = 0
        self._compiled = compiled
        self._thread = threading.get_ident()
        self._depth = 0
        self._new_cells: list[Any] = []
        self._owners: list[Any] = []
        self._before: list[tuple[Any, bytes]] = []
        self._has_run = False
        api = import_module("mindspore.common.api")
        wrap(ms.nn.Cell, "__init__", self._build)
        wrap(ms.nn.Cell, "__call__", self._run)
        for name in ("_MindsporeFunctionExecutor", "_JitExecutor"):
            wrap(getattr(api, name, None), "__call__", self._run)
        wrap(getattr(api, "_PyNativeExecutor", None), "grad", self._differentiate)
        parser = import_module("mindspore._extends.parse.parser")
        wrap(getattr(parser, "Parser", None), "parse", self._parse)

    @property
    def is_script(self) -> bool:
        """False inside a network, and in the threads that feed a data set."""
        return threading.get_ident() == self._thread and not self._depth

    def add(self, name: str) -> None:
        self.counts[name] += 1
        self.total += 1

    def settled(self, ends_a_turn: bool = False) -> Counter[str]:
        """A compiled step calls no Python, so only its weights show that it trained.

        They are compared again when a turn ends, as an inner loop may have updated them.
        """
        if self._has_run or ends_a_turn:
            self._has_run = False
            if any(_content(weight) != content for weight, content in self._before):
                self.add("updates")
                self._before = []
        self._sort_new_cells()
        return self.counts.copy()

    def _sort_new_cells(self) -> None:
        references, self._new_cells = self._new_cells, []
        for reference in references:
            cell = reference()
            if cell is not None and (_is_optimizer(cell) or _own_weights(cell)):
                self.add("optimizers" if _is_optimizer(cell) else "layers")
                self._owners.append(reference)

    def _build(self, _method: Any, *arguments: Any, **options: Any) -> None:
        _method(*arguments, **options)
        if self.is_script:
            self._new_cells.append(weakref.ref(arguments[0]))
            self.total += 1

    def _run(self, _method: Any, *arguments: Any, **options: Any) -> Any:
        if not self.is_script:
            return _method(*arguments, **options)
        called = arguments[0]
        self.add("runs")
        is_cell = isinstance(called, ms.nn.Cell)
        if is_cell and any(_is_optimizer(each) for each in (called, *called.cells())):
            self.add("updates")
            self._before = []
        elif not self._has_run:
            self._has_run = True
            self._before = [(weight, _content(weight)) for weight in self._watched()]
        self._depth += 1
        try:
            return _method(*arguments, **options)
        finally:
            self._depth -= 1

    def _differentiate(self, _method: Any, *arguments: Any, **options: Any) -> Any:
        if self.is_script:
            self.add("gradients")
        return _method(*arguments, **options)

    def _watched(self) -> list[Any]:
        self._sort_new_cells()
        cells = [cell for cell in (each() for each in self._owners) if cell is not None]
        groups = [list(getattr(cell, "parameters", ())) for cell in cells if _is_optimizer(cell)]
        groups.append([weight for cell in cells for weight in _own_weights(cell)])
        found = []
        for group in groups:
            usable = [w for w in group if not w.has_init and w.size <= _MAX_WATCHED_SIZE]
            found += usable[:: -(len(usable) // _WATCHED_WEIGHTS + 1)]
        return found

    def _parse(self, method: Any, parser: Any) -> Any:
        function = parser.fn
        while function is not None:
            code = getattr(function, "__code__", None)
            if code is not None:
                self._compiled.add((os.path.abspath(code.co_filename), code.co_firstlineno))
            function = getattr(function, "__wrapped__", None)
        return method(parser)


def _is_optimizer(cell: Any) -> bool:
    """MindSpore has several such base classes."""
    return any(each.__name__ == "Optimizer" for each in type(cell).__mro__)


def _own_weights(cell: Any) -> list[Any]:
    weights = vars(cell).get("_params", {}).values()
    return [each for each in weights if each is not None and each.requires_grad]


def _content(weight: Any) -> bytes:
    with suppress(Exception):
        return bytes(weight.asnumpy().tobytes())
    return b""
