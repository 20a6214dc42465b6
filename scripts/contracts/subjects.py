"""A seed with a name for each argument, which can be run with some of them changed."""

from __future__ import annotations

import contextlib
import functools
import inspect
import linecache
import re
import traceback
import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import documents
import mindspore
from mindspore.common.api import _pynative_executor
from seeds import Arguments, Seed, is_method, resolve

from msls.knowledge.api import Api, DTypeDefault
from msls.knowledge.api.symbols import Overload, default_text, overload_of
from msls.knowledge.contracts.clauses import CALLED, RECEIVER
from msls.knowledge.contracts.tables import form_of
from msls.knowledge.release import parse_release
from samples import described, thawed

_DEVICE = re.compile(r"(?i)cpu|gpu|ascend|/kernel/|hardware|unsupported op|unregistered")
_DEVICE_TEST = re.compile(r"""(?im)^\s*(el)?if .*(device_target|["'_](cpu|gpu|ascend))""")

RELEASE = ".".join(mindspore.__version__.split(".")[:2])
API = Api(parse_release(RELEASE))


class Failure(NamedTuple):
    """`is_late` where the constructor passed, and calling what it built failed.

    `is_of_device` where a kernel refused, or a check that asks which device is selected.
    """

    error: str
    message: str
    is_late: bool
    is_of_device: bool


@functools.cache
def _overloads(name: str) -> tuple[tuple[Overload, ...], bool]:
    """And whether there is just one, which Python binds."""
    if symbol := API.described(name):
        overloads, is_plain = symbol.overloads, not symbol.is_native
    elif name.endswith("__call__"):
        return (), False
    else:
        parameters = list(inspect.signature(resolve(name)).parameters.values())[is_method(name) :]
        stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
        written = (
            stars.get(each.kind, "")
            + each.name
            + ("" if each.default is each.empty else f"={default_text(each.default)}")
            for each in parameters
        )
        overloads, is_plain = (overload_of(tuple(written)),), True
    return overloads, is_plain and len(overloads) == 1 and not overloads[0].any_positional


class Part:
    """One call: that of the API, or that of what it built.

    Where overloads or `*args` make a position's meaning depend on the rest, all that is measured
    holds only for the same `form`: the number of positional arguments, and the keywords.
    """

    def __init__(self, name: str, given: Arguments, prefix: str) -> None:
        self._overloads, is_plain = _overloads(name)
        self._prefix = prefix
        count = len(given.positional)
        is_plain = is_plain and count <= len(self._overloads[0].positions)
        self.names = list(self._overloads[0].positions) if is_plain else []
        self.written_form = form_of(count, given.keywords)
        self.form = "" if is_plain else self.written_form
        self._positional = [prefix + each for each in self.names[:count] or map(str, range(count))]
        self.given = dict(zip(self._positional, given.positional))
        self.given.update({prefix + key: value for key, value in given.keywords.items()})
        self.defaults = {
            prefix + each.name: _default(each.default)
            for each in (self._overloads[0].parameters if is_plain else ())
            if each.default is not ...
        }

    def owns(self, slot: str) -> bool:
        return slot != RECEIVER and slot.startswith(CALLED) == bool(self._prefix)

    def documented_names(self, slot: str, docstring: str) -> set[str]:
        name = slot[len(self._prefix) :]
        names = {name}
        if slot in self._positional:
            at = self._positional.index(slot)
            for overload in self._overloads:
                names.update(list(overload.positions)[at : at + 1])
                names.update(each.strip("*") for each in overload.written if each[0] == "*")
            names.update(documents.input_names(docstring)[at : at + 1] if self._prefix else ())
        return names

    def call(self, function: Any, changes: Mapping[str, Any]) -> Any:
        values = {**self.given, **{s: v for s, v in changes.items() if self.owns(s)}}
        values = {slot: thawed(value) for slot, value in values.items()}
        positional = [values.pop(slot) for slot in self._positional if slot in values]
        keywords = {slot[len(self._prefix) :]: value for slot, value in values.items()}
        return function(*positional, **keywords)


def _default(value: object) -> object:
    return getattr(mindspore, value.name, None) if isinstance(value, DTypeDefault) else value


class Subject:
    def __init__(self, name: str, seed: Seed) -> None:
        self.name = name
        self.seed = seed
        self.last_error: BaseException = Exception()
        self.first = Part(name, seed.first, "")
        self.then = seed.then and Part(f"{name}.__call__", seed.then, CALLED)
        self.parts = [part for part in (self.first, self.then) if part]
        self._target = resolve(name)
        self.is_class = inspect.isclass(self._target)
        self.is_primitive = self.is_class and issubclass(self._target, mindspore.ops.Primitive)
        self._built: Any = None
        self.values: dict[str, Any] = {} if seed.receiver is None else {RECEIVER: seed.receiver}
        for part in self.parts:
            self.values.update(part.given)
        self.given = set(self.values)
        for part in self.parts:
            self.values.update({s: v for s, v in part.defaults.items() if s not in self.given})

    @property
    def forms(self) -> tuple[str, ...]:
        return tuple(part.form for part in self.parts)

    @property
    def looks(self) -> str:
        return repr([self.forms, *map(described, self.values.values())])

    def without_last(self) -> Subject | None:
        """The same, with one argument fewer in the last call."""
        positional, keywords = self.seed.then or self.seed.first
        if not positional and not keywords:
            return None
        kept = dict(list(keywords.items())[:-1])
        fewer = Arguments(positional if keywords else positional[:-1], kept)
        return Subject(self.name, self.seed._replace(**{"then" if self.then else "first": fewer}))

    def documentation(self, slot: str) -> tuple[set[str], str]:
        """The kinds that it allows, and its text."""
        docstring = self._target.__doc__ or ""
        if see := re.search(r":(?:func|class):`(mindspore[\w.]+)`", docstring[:400]):
            with contextlib.suppress(ImportError, AttributeError):
                docstring = docstring.partition("Examples:")[0] + (resolve(see[1]).__doc__ or "")
        owners = [part for part in self.parts if part.owns(slot)]
        names = owners[0].documented_names(slot, docstring) if owners else set()
        found = [entry for entry in documents.entries(docstring) if entry[0] in names]
        kinds = {kind for _, types, _ in found for kind in documents.kinds_in(types)}
        return kinds, " ".join(text for _, _, text in found)

    def run(self, changes: Mapping[str, Any], compiled: Any = None) -> tuple[Failure | None, Any]:
        """`compiled` wraps the last call, given the callee or a receiver and its method."""
        is_late = False
        try:
            function = self._target
            if RECEIVER in self.values:
                receiver = thawed(changes.get(RECEIVER, self.values[RECEIVER]))
                method = self.name.rpartition(".")[2]
                if RECEIVER in changes and not isinstance(receiver, mindspore.Tensor):
                    function = functools.partial(function, receiver)
                elif compiled:
                    function = compiled(receiver, f".{method}")
                else:
                    function = getattr(receiver, method)
            elif compiled and not self.then:
                function = compiled(function)
            is_as_built = not any(map(self.first.owns, changes))
            result = self._built if is_as_built else None
            if result is None:
                result = self.first.call(function, changes)
            if self.then:
                is_late = True
                if is_as_built and isinstance(result, mindspore.nn.Cell):
                    self._built = result
                result = self.then.call(compiled(result) if compiled else result, changes)
            wait_for(result)
        except Exception as error:
            self.last_error = error
            self._built = self._built if isinstance(error, (TypeError, ValueError)) else None
            message = " ".join(re.split(r"-{20,}\s+- C\+\+ Call", str(error))[0].split())
            drain()
            message = message.replace("-" * 10, "")[:400]
            return Failure(type(error).__name__, message, is_late, _is_of_device(error)), None
        return None, result


def _is_of_device(error: Exception) -> bool:
    if _DEVICE.search(str(error)):
        return True
    # The outer frames are ours, and those of the API's wrappers.
    for frame, line in list(traceback.walk_tb(error.__traceback__))[2:][-3:]:
        before = linecache.getlines(frame.f_code.co_filename)[max(line - 3, 0) : line]
        if _DEVICE_TEST.search("".join(before)):
            return True
    return False


def prepare() -> None:
    warnings.simplefilter("ignore")
    mindspore.set_context(mode=mindspore.PYNATIVE_MODE, pynative_synchronize=True)
    # More would only spin.
    mindspore.set_context(runtime_num_threads=1)


def wait_for(result: Any) -> None:
    """PyNative is asynchronous: a failure whose result nobody reads would pass unseen."""
    for each in result if isinstance(result, (tuple, list)) else (result,):
        if isinstance(each, mindspore.Tensor):
            each.shape  # noqa: B018
    _pynative_executor.sync()


def drain() -> None:
    """So that the next probe is not blamed for this one."""
    with contextlib.suppress(Exception):
        _pynative_executor.sync()
