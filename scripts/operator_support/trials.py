"""Runs the calls of an API's example in PyNative, compiled, and under `grad`."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import mindspore
import numpy as np
from compiling import function_of
from seeds import Arguments, Seed, resolve, seeds_of
from subjects import API, drain, wait_for
from trial import Announce

from msls.knowledge.operator_support import call_form
from samples import Array, kind_of, thawed

RAN = ""

_MOST_CALLS, _MOST_METHOD_CALLS = 3, 10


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
        callee, method = self.callee, ""
        if self.seed.receiver is not None:
            callee, method = thawed(self.seed.receiver), f".{self.callee}"
        elif self.seed.then:
            positional, keywords = _thawed(self.seed.first)
            callee = callee(*positional, **keywords)
        function, inputs = function_of(callee, method, *_thawed(self.given))
        return function, inputs, [place for place, value in enumerate(inputs) if _is_float(value)]


def _thawed(given: Arguments) -> Arguments:
    keywords = {key: thawed(value) for key, value in given.keywords.items()}
    return Arguments(thawed(given.positional), keywords)


def _is_float(value: Any) -> bool:
    is_data = isinstance(value, mindspore.Tensor) and not isinstance(value, mindspore.Parameter)
    return is_data and "float" in str(value.dtype).lower()


def _outcome(work: Callable[[], Any]) -> tuple[str, Any]:
    try:
        wait_for(result := work())
    except Exception as error:
        drain()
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
