"""Runs the calls of an API's example in PyNative, compiled, and under `grad`."""

from __future__ import annotations

import contextlib
import inspect
import itertools
import re
import sys
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import mindspore
import numpy as np
from mindspore.common.api import _pynative_executor
from seeds import Arguments, Seed, resolve, seeds_of

from msls.knowledge.api import Api
from msls.knowledge.operator_support import call_form
from msls.knowledge.release import parse_release
from samples import Array, kind_of, thawed

RELEASE = ".".join(mindspore.__version__.split(".")[:2])
API = Api(parse_release(RELEASE))
RAN = ""

Announce = Callable[[str], bool]

_MOST_CALLS, _MOST_METHOD_CALLS = 3, 10
_numbers = itertools.count()


def _one(*shape: int, dtype: str = "float32", kind: str = "Tensor") -> Array:
    return Array(np.ones(shape, dtype), kind)


# Ways of calling a method that its example leaves out: the receiver's shape, and the arguments.
_MORE_CALLS: dict[str, list[tuple[Any, ...]]] = {
    "transpose": [((2, 3, 4), 1, 2), ((2, 3, 4), 0, 2, 1), ((2, 3, 4), (0, 2, 1))],
    "expand": [((1, 3), 2, 3), ((1, 1, 4), 2, 3, 4), ((1, 3), (2, 3)), ((1,), 3)],
    "repeat": [((2, 3), 2, 1), ((2, 3), (2, 1)), ((2, 3, 4), 1, 2, 1)],
    "flatten": [((2, 3, 4), 1), ((2, 3, 4), 0, 1)],
    "squeeze": [((1, 3, 1), 0), ((1, 3, 1), 0, 2)],
    "to": [((2, 3), mindspore.float16), ((2, 3), "CPU"), ((2, 3), _one(1))],
    "split": [((4, 4), 2, 1), ((4, 4), [1, 3], 1)],
    "chunk": [((4, 4), 2, 1)],
    "view": [((2, 3), 6), ((2, 3), 3, 2), ((2, 3), mindspore.int32)],
    **{name: [((2, 3), 0, 5)] for name in ("clip", "clamp")},
    **{name: [((2, 3), 1), ((2, 3), 1, True), ((2, 3), _one(2, 3))] for name in ("max", "min")},
    **{
        name: [((2, 3),), ((2, 3), 1), ((2, 3), 1, True)]
        for name in "sum mean std var prod argmax argmin cumsum softmax sort norm".split()
    },
    **{name: [((2, 3), 2, 3)] for name in "new_zeros new_ones new_empty resize".split()},
}


class Trial(NamedTuple):
    """`callee` is the function, the class of what is built, or the name of a method."""

    callee: Any
    seed: Seed

    @property
    def given(self) -> Arguments:
        return self.seed.then or self.seed.first

    @property
    def form(self) -> str:
        return call_form(map(kind_of, self.given.positional), self.given.keywords)

    def prepared(self) -> tuple[Callable[..., Any], list[Any], list[int]]:
        """A function of the call's tensors, those, and which of them have a gradient."""
        values = {f"a{n}": thawed(value) for n, value in enumerate(self.given.positional)}
        written = list(values)
        for key, value in self.given.keywords.items():
            values[f"k_{key}"] = thawed(value)
            written.append(f"{key}=k_{key}")
        callee, method = self.callee, ""
        if self.seed.receiver is not None:
            callee, method = thawed(self.seed.receiver), f".{self.callee}"
        elif self.seed.then:
            first = self.seed.first
            settings = {key: thawed(value) for key, value in first.keywords.items()}
            callee = callee(*thawed(first.positional), **settings)
        values = {"callee": callee, **values}
        inputs = {name: value for name, value in values.items() if _holds_tensors(value)}
        # `jit` needs a real file.
        path = Path(f"trial{next(_numbers)}.py").resolve()
        body = f"callee{method}({', '.join(written)})"
        path.write_text(f"def run({', '.join(inputs)}):\n    return {body}\n")
        # The compiler looks a global up in the module that the function names.
        module = sys.modules[path.stem] = types.ModuleType(path.stem)
        scope = vars(module)
        scope.update((name, value) for name, value in values.items() if name not in inputs)
        exec(compile(path.read_text(), str(path), "exec"), scope)
        floats = [place for place, value in enumerate(inputs.values()) if _is_float(value)]
        return scope["run"], list(inputs.values()), floats


def _holds_tensors(value: Any) -> bool:
    items = value if type(value) in (tuple, list) and value else [value]
    return all(isinstance(item, mindspore.Tensor) for item in items)


def _is_float(value: Any) -> bool:
    is_data = isinstance(value, mindspore.Tensor) and not isinstance(value, mindspore.Parameter)
    return is_data and "float" in str(value.dtype).lower()


def _outcome(work: Callable[[], Any]) -> tuple[str, Any]:
    try:
        result = work()
        for each in result if isinstance(result, (tuple, list)) else (result,):
            if isinstance(each, mindspore.Tensor):
                each.shape  # noqa: B018 (PyNative is asynchronous)
        _pynative_executor.sync()
    except Exception as error:
        with contextlib.suppress(Exception):
            _pynative_executor.sync()
        message = re.split(r"-{20,}\s+- C\+\+ Call", str(error))[0].replace("-" * 10, "")
        return f"{type(error).__name__}: {' '.join(message.split())[:260]}", None
    return RAN, result


def _other_spellings(name: str, seed: Seed) -> Iterator[Seed]:
    """Sizes one by one, and arguments by the names of each overload."""
    positional, keywords = seed.first
    if len(positional) == 1 and type(positional[0]) is tuple and len(positional[0]) > 1:
        yield seed._replace(first=Arguments(positional[0], keywords))
    symbol = API.described(name)
    for overload in symbol.overloads if symbol else ():
        names = list(overload.positions)[: len(positional)]
        for start in range(len(names) if len(names) == len(positional) else 0):
            named = dict(zip(names[start:], positional[start:]))
            yield seed._replace(first=Arguments(positional[:start], {**named, **keywords}))


def trials_of(name: str, announce: Announce) -> list[Trial]:
    """A method's are of different forms."""
    seeds, target = seeds_of(name, announce, even_failed=True), resolve(name)
    if not name.startswith("mindspore.Tensor."):
        calls = [seed for seed in seeds if seed.then or not inspect.isclass(target)]
        return [Trial(target, seed) for seed in calls[:_MOST_CALLS]]
    method = name.rpartition(".")[2]
    seeds[:0] = [
        Seed(Arguments(tuple(given), {}), None, _one(*shape))
        for shape, *given in _MORE_CALLS.get(method, ())
    ]
    trials: dict[str, Trial] = {}
    for seed in [*seeds, *(other for each in seeds for other in _other_spellings(name, each))]:
        trials.setdefault(Trial(method, seed).form, Trial(method, seed))
    return list(trials.values())[:_MOST_METHOD_CALLS]


def _run(trial: Trial, is_compiled: bool, is_differentiated: bool) -> tuple[str, Any]:
    def work() -> Any:
        function, inputs, floats = trial.prepared()
        function = mindspore.jit(function) if is_compiled else function
        if is_differentiated:
            function = mindspore.grad(function, tuple(floats))
        return function(*inputs)

    return _outcome(work)


def _has_a_gradient_to_take(trial: Trial, result: Any) -> bool:
    """Where there are indices too, a program may use those alone."""
    outputs = result if isinstance(result, (tuple, list)) else (result,)
    return all(map(_is_float, outputs)) and bool(trial.prepared()[2])


def study(name: str, announce: Announce) -> list[dict[str, str]]:
    """For each call its form, and the outcome of each way in which it was run.

    Compiling is slow. Of a function, a further call is compiled only while none has run.
    """
    notes: list[dict[str, str]] = []
    for trial in trials_of(name, announce):
        note = {"form": trial.form}

        def run(way: str, trial: Trial = trial, note: dict[str, str] = note) -> Any:
            if not announce(f"{len(notes)} {way}"):
                return None
            note[way], result = _run(trial, "compiled" in way, "gradient" in way)
            return result

        def is_settled(way: str) -> bool:
            return any(earlier.get(way) == RAN for earlier in notes)

        result = run("pynative")
        is_slip = note.get("pynative", "").startswith(("TypeError", "ValueError"))
        if not is_slip and (trial.seed.receiver is not None or not is_settled("compiled")):
            run("compiled")
        if not is_settled("gradient") and _has_a_gradient_to_take(trial, result):
            run("gradient")
            if note.get("gradient") and note.get("compiled", RAN) == RAN:
                run("compiled gradient")
        notes.append(note)
    return notes
