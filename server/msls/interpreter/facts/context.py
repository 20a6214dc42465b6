"""The circumstances under which code is being evaluated."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping, Sequence
from enum import Enum
from typing import NamedTuple, Protocol

from msls.knowledge.effects import Mode
from msls.syntax import tree
from msls.values.base import Site, Value
from msls.values.objects import Function, Module, Scope


class Trigger(Enum):
    GRAPH_MODE = "graph mode"
    JIT = "jit"
    EXPORT = "export"
    TRANSFORM = "transform"

    __hash__ = object.__hash__  # Enum's own is written in Python


class Compilation(NamedTuple):
    """Why code is compiled. `site` is None where a setting of msls says so."""

    trigger: Trigger
    site: Site | None
    strict: bool
    # How many frames were open when it began.
    depth: int
    # False where graph mode is only a value in a configuration, which the user may change.
    is_certain: bool = True
    # Where jit level O2, or the GE backend, is chosen.
    at_o2: Site | None = None


class Context(NamedTuple):
    # How this very code runs: outside a compiled call it is PyNative, whatever the global mode.
    mode: Mode = Mode.PYNATIVE
    compilation: Compilation | None = None
    # The marks of the values that a gradient is being taken for; 0 outside `grad`.
    gradient: int = 0
    # The Cell or function being evaluated alone, with no real caller.
    alone: Site | None = None
    # Its arguments are taken from defaults and annotations; for a script, from argparse's
    # defaults and its configuration files.
    assumed: bool = False
    # On a branch that a test of the MindSpore release chose.
    release_guarded: bool = False
    # An exception here is caught or expected.
    caught: bool = False
    # In an operator's infer function.
    inferring: bool = False

    @property
    def may_be_compiled(self) -> bool:
        return self.mode is not Mode.PYNATIVE

    @property
    def essence(self) -> Hashable:
        """All but whether it is assumed, and which definition is being evaluated alone."""
        mode, compilation, gradient, alone, _, *rest = self
        return mode, compilation, gradient, alone is None, *rest

    def eager(self) -> Context:
        is_eager = self.mode is Mode.PYNATIVE and self.compilation is None
        return self if is_eager else Context(Mode.PYNATIVE, None, *self[2:])


class Returned(NamedTuple):
    """`site` is the returned expression; None where there is none."""

    site: Site | None
    value: Value


class FrameView(Protocol):
    """A running module body, class body or call, as rules see it."""

    @property
    def module(self) -> Module: ...

    @property
    def scope(self) -> Scope: ...

    @property
    def function(self) -> Function | None: ...

    @property
    def call_site(self) -> Site | None: ...

    @property
    def receiver(self) -> Value | None: ...

    @property
    def statement(self) -> Site | None:
        """The one that is running."""

    @property
    def returns(self) -> Sequence[Returned]: ...

    @property
    def executed(self) -> Collection[tree.Stmt]: ...

    @property
    def decisions(self) -> Mapping[tree.If, Collection[bool | None]]:
        """How each `if` came out, each time. None is both ways."""

    @property
    def run_time_tests(self) -> Sequence[Site]:
        """The conditions that compiled code decides only when it runs."""

    @property
    def run_time_loops(self) -> Sequence[Site]:
        """Of those, the ones whose loops are open."""

    @property
    def is_in_loop(self) -> bool: ...

    @property
    def is_undecided(self) -> bool:
        """Whether a test in this function, or in a caller, could not be decided."""
