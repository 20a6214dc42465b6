"""Runs what a script does on its way to one call, and takes that call's arguments."""

from __future__ import annotations

import ast
import builtins
import importlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.machinery import SourceFileLoader
from typing import Any, NamedTuple, NoReturn
from unittest.mock import patch

from ..libraries import ms
from ..loading import enter, new_module
from ..mirror import mirrored
from . import tracing
from .effects import Effects
from .route import HOOK, Hop, rewritten


class NoArgumentsError(Exception):
    """The script cannot get to the call here. That is no fault of the Cell."""


class _Reached(BaseException):
    """Not an Exception, so that the user's handlers let it pass."""


class _Refused(BaseException):
    pass


class LeftOut(NamedTuple):
    """A statement that failed. `names` are those of an import or a definition, else None."""

    path: str
    line: int
    error: BaseException
    names: list[str] | None

    @property
    def description(self) -> str:
        kind = "" if isinstance(self.error, _Refused) else f"{type(self.error).__name__}: "
        return f"{os.path.basename(self.path)}:{self.line}: {kind}{self.error}"[:400]


class Replay:
    """The rewritten code calls `attempt`, `expect`, `is_expected`, `reach` and `miss`."""

    def __init__(self, job: dict[str, Any], effects: Effects) -> None:
        self._job = job
        self._effects = effects
        self._expected = -1
        self._is_over = False
        self._failures: list[LeftOut] = []
        self.function: Any = None
        self.arguments: tuple[Any, ...] = ()
        self.keywords: dict[str, Any] = {}

    @property
    def left_out(self) -> list[str]:
        return [each.description for each in self._failures if each.names is None]

    def run(self, route: Sequence[Sequence[Any]], goal: str | None = None) -> None:
        """Raises NoArgumentsError, or what the Cell's own file raised."""
        base = self._job["mirror"]
        path, _, package = enter({**self._job, "path": route[0][0]}, as_script=True)
        hops = [Hop(mirrored(base, file), line, column) for file, line, column in route]
        modules = rewritten(hops, self._effects, goal)
        script = compile(modules.pop(path), path, "exec", dont_inherit=True)
        vars(builtins)[HOOK] = self
        try:
            with _imported_as(modules), _without_work():
                exec(script, new_module("__main__", path, package))
        except _Reached:
            return
        except (Exception, SystemExit, _Refused) as error:
            self._explain(LeftOut(*_innermost(error, base, path), error, None))
        finally:
            self._is_over = True

    def _explain(self, last: LeftOut) -> NoReturn:
        def is_missed(failure: LeftOut) -> bool:
            names = failure.names or ()
            errors = [each.error for each in (*self._failures, last) if each.names is None]
            said = " ".join(str(error) for error in errors if isinstance(error, NameError))
            return any(f"'{name}'" in said or (name == "*" and said) for name in names)

        causes = [*filter(is_missed, self._failures)]
        cause = (causes or [each for each in self._failures if each.names is None] or [last])[0]
        own = mirrored(self._job["mirror"], self._job["path"])
        if cause.names is not None and _innermost(cause.error, own, "")[0]:
            raise cause.error
        raise NoArgumentsError(cause.description) from cause.error

    @contextmanager
    def attempt(self, names: list[str] | None) -> Iterator[None]:
        path, line = tracing.calling_line(self._job["mirror"]) or ("", 0)
        try:
            yield
        except (Exception, SystemExit, _Refused) as error:
            self._failures.append(LeftOut(path, line, error, names))

    def expect(self, number: int) -> None:
        self._expected = number

    def is_expected(self, number: int) -> bool:
        return not self._is_over and number == self._expected

    def reach(self, function: Any) -> Any:
        def take(*arguments: Any, **keywords: Any) -> None:
            self.function, self.arguments, self.keywords = function, arguments, keywords
            raise _Reached

        return function if self._is_over else take

    def miss(self) -> None:
        raise _Refused("it does not lead to the Cell")


def _innermost(error: BaseException, prefix: str, default: str) -> tuple[str, int]:
    found, trace = (default, 1), error.__traceback__
    while trace is not None:
        if trace.tb_frame.f_code.co_filename.startswith(prefix):
            found = trace.tb_frame.f_code.co_filename, trace.tb_lineno
        trace = trace.tb_next
    return found


@contextmanager
def _imported_as(modules: dict[str, ast.Module]) -> Iterator[None]:
    original = SourceFileLoader.get_code
    by_path = {os.path.realpath(path): module for path, module in modules.items()}

    def get_code(loader: SourceFileLoader, name: str) -> Any:
        module = by_path.get(os.path.realpath(loader.path))
        if module is None:
            return original(loader, name)
        return compile(module, loader.path, "exec", dont_inherit=True)

    with patch.object(SourceFileLoader, "get_code", get_code):
        yield


@contextmanager
def _without_work() -> Iterator[None]:
    """Whatever the slice holds, it stops short of a data set, an optimiser or a network's call."""

    def refuse(what: str) -> Callable[..., None]:
        def refused(*_: Any, **__: Any) -> None:
            raise _Refused(what)

        return refused

    def call_cell(_: Any, __: Any, call: Callable[[], Any]) -> Any:
        # A constructor may call a layer to learn a size.
        frame: Any = sys._getframe()
        while frame is not None:
            is_building = frame.f_code.co_name == "__init__"
            if is_building and isinstance(frame.f_locals.get("self"), ms.nn.Cell):
                return call()
            frame = frame.f_back
        raise _Refused("it runs a network")

    dataset = importlib.import_module("mindspore.dataset.engine.datasets").Dataset
    with ExitStack() as stack:
        stack.enter_context(patch.object(dataset, "__init__", refuse("it loads a data set")))
        stack.enter_context(patch.object(ms.nn.Optimizer, "__init__", refuse("it trains")))
        stack.enter_context(tracing.intercepted(call_cell))
        yield
