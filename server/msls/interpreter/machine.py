"""The interpreter's state, and the few operations that all its parts call each other through."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from msls.interpreter import attributes, calls, expressions, models, names, statements
from msls.interpreter.context import Context, Frame
from msls.interpreter.facts import BarrierCause, WeightUse
from msls.interpreter.memo import Memo
from msls.knowledge.api import Api
from msls.knowledge.effects import Mode
from msls.knowledge.release import Release
from msls.operators.facts import Fact
from msls.project.operators import DefinedOperator
from msls.project.source import Source
from msls.syntax import tree
from msls.values.base import Site, Value
from msls.values.heap import Heap
from msls.values.objects import (
    UNKNOWN_ENTRIES,
    Class,
    DictValue,
    Function,
    Module,
    Object,
    Pending,
    Scope,
)

_EVALUATORS = expressions.EVALUATORS
_NOT_DATA = (Pending, Function)


class Reader(Protocol):
    """All that the interpreter asks of the project."""

    @property
    def names_that_configure(self) -> frozenset[str]:
        """The last names of all imports for which `configures_mindspore` may hold."""

    def source(self, path: Path) -> Source | None: ...

    def resolve(self, folder: Path, module: str) -> Path | None: ...

    def configures_mindspore(self, path: Path) -> bool:
        """Whether importing this file sets the mode, the device or the like."""

    def patches_in_force(self, path: Path) -> tuple[str, ...]:
        """What the files that are linked to this one by imports set on MindSpore."""

    def operator(self, name: str) -> DefinedOperator | None:
        """The project's Ascend C operator of this name."""


class Machine:
    def __init__(
        self,
        reader: Reader,
        main: Source,
        release: Release,
        api: Api,
        forced_mode: Mode,
        device: str | None,
        observe: Callable[[Fact], None],
    ) -> None:
        self.reader = reader
        self.release = release
        self.api = api
        self.patched = frozenset(map(api.canonical, reader.patches_in_force(main.path)))
        self.forced_mode = forced_mode
        self.forced_device = device
        self.notice = observe
        # Only the editor wants these frequent facts.
        self.notices_names = self.notices_variables = False
        # Where it is set, only the definitions of the main file that hold it are evaluated alone.
        self.focus: tree.Node | None = None
        self.models = models.load()

        self.heap = Heap()
        self.main = Module(main)
        self.modules: dict[Path, Module] = {}
        # What `set_context` and monkey-patching have changed.
        self.process = Object()
        self.environment = DictValue(UNKNOWN_ENTRIES)
        self.frames: list[Frame] = []
        self.frame = Frame(self.main, self.main)
        self.context = Context()
        self.steps_left = 0
        self.depth = 0

        self.defined: list[Function | Class] = []
        self.methods: dict[Scope, list[Function]] = {}
        self.called: set[Site] = set()
        self.called_under_guard: set[Site] = set()
        self.defined_under_guard: set[Function | Class] = set()
        self.postponed: list[Callable[[], object]] = []
        self.barriers: list[BarrierCause] = []
        self.weight_uses: list[WeightUse] | None = None
        self.release_tests = 0
        # The barriers that are trips through NumPy, as marks.
        self.detours = 0
        # Whether the script has asked for a value that has a default on its command line or
        # in a configuration file.
        self.has_defaults = False
        self.assumes_defaults = False
        self.memo = Memo()
        self.bprop_getters: dict[str, Value] = {}

    @property
    def is_heard(self) -> bool:
        return self.notice is not _ignore

    def circumstances(self) -> Hashable:
        """What rules make of a call depends on these. None if it must be evaluated each time."""
        if self.weight_uses is not None:
            return None
        context, frames = self.context, self.frames
        is_undecided = self.frame.is_undecided
        nesting = context.compilation and min(len(frames) - context.compilation.depth, 3)
        return (
            context[:3],
            context.alone is None,
            context[4:],
            is_undecided,
            nesting,
            context.gradient and self.detours,
        )

    def effects(self) -> Hashable:
        """Changes when a call leaves something behind that is not on the heap."""
        return len(self.defined), len(self.postponed), len(self.barriers), len(self.bprop_getters)

    def is_in_focus(self, node: tree.Node) -> bool:
        return self.focus is None or (node.start < self.focus.end and self.focus.start < node.end)

    def site(self, node: tree.Node) -> Site:
        return self.frame.module.sites[node]

    def evaluate(self, node: tree.Expr) -> Value:
        if type(node) is not tree.Name:
            return _EVALUATORS[type(node)](self, node)
        # The commonest case of all is a local variable that holds data.
        value = self.frame.scope.slots.get(node.id)
        if value is None or type(value) in _NOT_DATA:
            return names.lookup(self, node.id)
        return value

    def execute(self, block: tree.Block) -> bool:
        """Whether the block can reach its end."""
        frame = self.frame
        for statement in block:
            self.steps_left -= 1
            frame.executed.add(statement)
            frame.running = statement
            if not statements.EXECUTORS[type(statement)](self, statement):
                return False
        return True

    call = calls.call_value
    attribute = attributes.read_attribute

    @contextmanager
    def silenced(self) -> Iterator[None]:
        """For a trial, whose facts need not hold of any real run."""
        notice, self.notice = self.notice, _ignore
        try:
            with self.under(self.context):
                yield
        finally:
            self.notice = notice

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


def _ignore(_: Fact) -> None:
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
