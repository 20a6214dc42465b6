"""A running module body, class body or call."""

from __future__ import annotations

from typing import NamedTuple

from msls.interpreter.facts.context import Returned
from msls.syntax import tree
from msls.values.base import Site, Value
from msls.values.heap import Junction
from msls.values.objects import Class, Function, Module, Scope


class Loop(NamedTuple):
    exits: Junction
    repeats: Junction
    node: tree.For | tree.While
    # How many rounds it has, if that is known.
    length: int | None
    is_over_data: bool


class Frame:
    """`FrameView` says what its fields mean."""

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
        # The operation that is being evaluated is proven to raise.
        self.is_raising = False
        self.running: tree.Stmt | None = None
        self.executed: set[tree.Stmt] = set()
        self.decisions: dict[tree.If, set[bool | None]] = {}
        self.run_time_tests: list[Site] = []
        self.run_time_loops: list[Site] = []

    @property
    def statement(self) -> Site | None:
        return None if self.running is None else self.module.sites[self.running]

    @property
    def is_in_loop(self) -> bool:
        return bool(self.loops)

    @property
    def is_undecided(self) -> bool:
        return self.is_called_undecided or bool(self.function and self.forks > len(self.loops))

    @property
    def defining_class(self) -> Class | None:
        if isinstance(self.scope, Class):
            return self.scope
        return self.function.owner if self.function else None
