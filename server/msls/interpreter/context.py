"""The circumstances under which code is being evaluated."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from msls.knowledge.effects import Mode
from msls.syntax import tree
from msls.values.base import Site, Value
from msls.values.heap import Junction
from msls.values.objects import Class, Function, Module, Scope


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

    def eager(self) -> Context:
        is_eager = self.mode is Mode.PYNATIVE and self.compilation is None
        return self if is_eager else Context(Mode.PYNATIVE, None, *self[2:])


class Returned(NamedTuple):
    """`site` is the returned expression; None where there is none."""

    site: Site | None
    value: Value


class Loop(NamedTuple):
    exits: Junction
    repeats: Junction


class Frame:
    """A running module body, class body or call."""

    def __init__(
        self,
        module: Module,
        scope: Scope,
        function: Function | None = None,
        call_site: Site | None = None,
    ) -> None:
        self.module = module
        self.scope = scope
        self.function = function
        self.call_site = call_site
        self.receiver: Value | None = None
        self.returns: list[Returned] = []
        self.exit: Junction | None = None
        self.loops: list[Loop] = []
        # How many branches and loops are open. With none, `return` need not record its state.
        self.forks = 0
        self.returned_directly = False
        self.is_called_undecided = False
        self.running: tree.Stmt | None = None
        self.executed: set[tree.Stmt] = set()
        # How each `if` came out, each time. None is both ways.
        self.decisions: dict[tree.If, set[bool | None]] = {}
        # The conditions on a tensor's value that were met, and the open loops among them.
        self.tensor_tests: list[Site] = []
        self.tensor_loops: list[Site] = []

    @property
    def statement(self) -> Site | None:
        return None if self.running is None else self.module.sites[self.running]

    @property
    def is_undecided(self) -> bool:
        """Whether a test in this function, or in a caller, could not be decided."""
        return self.is_called_undecided or bool(self.function and self.forks > len(self.loops))

    @property
    def defining_class(self) -> Class | None:
        if isinstance(self.scope, Class):
            return self.scope
        return self.function.owner if self.function else None
