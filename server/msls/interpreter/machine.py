"""The interpreter's state, and the few operations that all its parts call each other through."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from msls.interpreter import attributes, calls, expressions, models, statements
from msls.interpreter.context import Context, Frame
from msls.interpreter.facts import BarrierCause, WeightUse
from msls.knowledge.api import Api
from msls.knowledge.effects import Mode
from msls.knowledge.release import Release
from msls.operators.facts import Fact
from msls.project.operators import DefinedOperator
from msls.project.source import Source
from msls.syntax import tree
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.heap import Heap
from msls.values.objects import UNKNOWN_ENTRIES, Class, DictValue, Function, Module, Object, Scope


class Reader(Protocol):
    """All that the interpreter asks of the project."""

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
        self.notices_names = False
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
        self.bprop_getters: dict[str, Value] = {}

    def site(self, node: tree.Node) -> Site:
        return Site(self.frame.module.source, node)

    def evaluate(self, node: tree.Expr) -> Value:
        return expressions.EVALUATORS[type(node)](self, node)

    def execute(self, block: tree.Block) -> bool:
        """Whether the block can reach its end."""
        for statement in block:
            self.steps_left -= 1
            self.frame.executed.add(statement)
            self.frame.statement = Site(self.frame.module.source, statement)
            if not statements.EXECUTORS[type(statement)](self, statement):
                return False
        return True

    def call(self, callee: Value, call: Call) -> Value:
        return calls.call_value(self, callee, call)

    def attribute(self, owner: Value, name: str, site: Site) -> Value:
        return attributes.read_attribute(self, owner, name, site)

    @contextmanager
    def under(self, context: Context) -> Iterator[None]:
        outer, self.context = self.context, context
        try:
            yield
        finally:
            self.context = outer

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        outer, context = self.frame, self.context
        self.frames.append(frame)
        self.frame = frame
        try:
            yield
        finally:
            self.frames.pop()
            self.frame, self.context = outer, context
