"""The interpreter's state, and the few operations that all its parts call each other through."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple, Protocol

from msls.interpreter.facts.context import Context
from msls.interpreter.python.frames import Frame
from msls.interpreter.python.framework import Framework
from msls.interpreter.python.memo import Memo
from msls.project.source import Source
from msls.syntax import tree
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.fact import Fact
from msls.values.heap import Heap
from msls.values.objects import (
    UNKNOWN_ENTRIES,
    Class,
    DictValue,
    Function,
    ListValue,
    Module,
    Object,
    Scope,
)
from msls.values.plain import Array, Const, Scalar, TupleValue
from msls.values.settings import Overrides, Place, Setting


class Reader(Protocol):
    """All that Python's semantics ask of the project."""

    @property
    def names_that_configure(self) -> frozenset[str]:
        """The last names of all imports for which `configures` may hold."""

    def source(self, path: Path) -> Source | None: ...

    def resolve(self, folder: Path, module: str) -> Path | None: ...

    def yaml_files(self, folder: Path) -> list[str]: ...

    def scripts(self, folder: Path) -> list[str]:
        """The names of the Python files in it."""

    def configures(self, path: Path) -> bool:
        """Whether importing this file changes a setting of the whole process."""


class Listener(Protocol):
    """Some facts are frequent, and are emitted only if they are `watched`."""

    @property
    def watched(self) -> Container[type[Fact]]: ...

    def emit(self, fact: Fact) -> None: ...


class Options(NamedTuple):
    # Take argparse's defaults and the configuration files at their word.
    assumes_defaults: bool = False
    # Only the definitions of the main file that hold this are evaluated alone.
    focus: tree.Node | None = None
    # The script's command line, where a setting of msls gives it.
    arguments: tuple[str, ...] = ()
    overrides: Overrides = MappingProxyType({})

    def is_in_focus(self, node: tree.Node) -> bool:
        return self.focus is None or (node.start < self.focus.end and self.focus.start < node.end)


class Budget:
    """A step is a statement or a call. Once they are spent, calls are no longer followed."""

    steps = 0
    depth = 0


class Coverage:
    """What the run has defined and called so far. A guard is a test of a library's release."""

    def __init__(self) -> None:
        # Of the main file, and yet to be evaluated alone.
        self.defined: list[Function | Class] = []
        self.defined_under_guard: set[Function | Class] = set()
        self.methods: dict[Scope, list[Function]] = {}
        self.called: set[Site] = set()
        self.called_under_guard: set[Site] = set()
        # Of the main file's functions, what a real call has checked with nothing to soften it.
        self.checked: set[tree.Stmt] = set()
        self.guards_met = 0
        # Of other files, the names of the definitions that have been parsed.
        self.parsed: defaultdict[Source, set[str]] = defaultdict(set)
        # To be done once the script, or the definition that is evaluated alone, has run.
        self.postponed: list[Callable[[], object]] = []
        # A value has a default on the command line or in a configuration file.
        self.met_defaults = False
        self.settings: dict[Place, Setting] = {}
        self.required_flags: list[str] = []
        # Some settings have names that are not known.
        self.lost_keys = False
        # The files whose whole text was searched.
        self.scanned: set[Source] = set()


class Process:
    """What all modules share."""

    def __init__(self) -> None:
        self.modules: dict[Path, Module] = {}
        self.environment = DictValue(UNKNOWN_ENTRIES)
        # What the framework has been set to.
        self.settings = Object()
        # What has been assigned to external modules and classes, by dotted name.
        self.patches = Object()
        self.objects = (self.environment, self.settings, self.patches)


class Machine(Framework):
    """`dispatch.py` supplies the operations, so that the modules that use them form no cycle."""

    def __init__(self, reader: Reader, main: Source, options: Options, listener: Listener) -> None:
        self.reader = reader
        self.options = options
        self.watched = listener.watched
        self.emit = listener.emit
        self.main = Module(main)
        self.process = Process()
        self.heap = Heap()
        self.budget = Budget()
        self.coverage = Coverage()
        self.memo = Memo()
        # When each name was last assigned unseen; see `lost_writes.py`.
        self.lost_writes: dict[str | tuple[Object, str], int] = {}
        self.frames: list[Frame] = []
        self.frame = Frame(self.main, self.main)
        self.context = Context()
        # Set while a model runs a generator for its items.
        self.on_yield: Callable[[tree.Yield, Value], None] | None = None

    @abstractmethod
    def evaluate(self, node: tree.Expr) -> Value: ...

    @abstractmethod
    def execute(self, block: tree.Block) -> bool:
        """Whether the block can reach its end."""

    @abstractmethod
    def call(self, callee: Value, call: Call) -> Value: ...

    @abstractmethod
    def attribute(self, owner: Value, name: str, site: Site) -> Value: ...

    def site(self, node: tree.Node) -> Site:
        return self.frame.module.sites[node]

    def note_raise(self) -> None:
        """What is being evaluated raises. The run goes on, but knows nothing of its result."""
        self.frame.is_raising = True

    def after_raise(self, result: Value) -> Value:
        """A layer, a builder or a function stays what it is, whichever argument was refused."""
        self.frame.is_raising = False
        is_data = isinstance(result, (Array, Const, Scalar, TupleValue, ListValue))
        return UNKNOWN.with_marks(result.marks) if is_data else result

    @property
    def is_heard(self) -> bool:
        return self.emit is not _ignore

    @contextmanager
    def silenced(self) -> Iterator[None]:
        """For a trial, whose facts need not hold of any real run."""
        emit, self.emit = self.emit, _ignore
        try:
            with self.under(self.context):
                yield
        finally:
            self.emit = emit

    def under(self, context: Context) -> _Restoring:
        """For a `with`."""
        restoring = _Restoring(self, None)
        self.context = context
        return restoring

    def inside(self, frame: Frame) -> _Restoring:
        """For a `with`."""
        restoring = _Restoring(self, self.frame)
        frame.is_called_undecided = self.frame.is_undecided
        self.frames.append(frame)
        self.frame = frame
        return restoring


def _ignore(fact: Fact) -> None:
    pass


class _Restoring:
    """Puts the context back, and the frame if one is given. `contextmanager` is slower."""

    def __init__(self, machine: Machine, frame: Frame | None) -> None:
        self._machine = machine
        self._context = machine.context
        self._frame = frame

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        machine = self._machine
        machine.context = self._context
        if self._frame is not None:
            machine.frames.pop()
            machine.frame = self._frame
