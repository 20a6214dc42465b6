"""How the project makes and calls a Cell, as far as the analyser can tell."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from msls.engine.analysis import Analysis
from msls.engine.callers import callers_of, free_names
from msls.engine.checker import Checker
from msls.engine.stack import with_deep_stack
from msls.interpreter.facts.cells import CellCalled, CellCreated
from msls.interpreter.facts.context import FrameView, Trigger
from msls.interpreter.state.cells import TRAINING
from msls.interpreter.state.inputs import DECLARED, Declaration
from msls.knowledge.effects import Mode
from msls.rules.finding import Span
from msls.rules.report import span_of
from msls.syntax import tree
from msls.values.base import Site
from msls.values.constants import truth_of
from msls.values.objects import Class, Function, Instance
from msls.values.signatures import signature_of
from msls.verify.planning.arguments import Spec, input_specs, source_of_arguments


class Inputs(NamedTuple):
    """`is_declared` if `set_inputs` gave them."""

    specs: list[Spec]
    site: Span
    is_declared: bool = False


@dataclass
class Use:
    """One Cell that the project makes. `call` is source that makes it again, if that is known.

    `route` are the calls that lead from the top of a script to the one that makes it.
    """

    site: Span
    call: str | None
    route: list[Site]
    inputs: Inputs | None = None
    exported: Inputs | None = None
    is_exported: bool = False
    training: bool = False
    modes: set[str] = field(default_factory=set)


@dataclass
class Usage:
    uses: list[Use] = field(default_factory=list)
    # What the project's scripts have set by the time that they end.
    modes: set[str] = field(default_factory=set)
    device: str | None = None

    def best(self, input_count: int = 0) -> Use | None:
        """`input_count` is how many inputs the user gave."""

        def rank(use: Use) -> tuple[bool, ...]:
            fits = use.inputs is not None and input_count in (0, len(use.inputs.specs))
            is_possible = fits or use.inputs is None
            can_be_made = use.call is not None or bool(use.route)
            return can_be_made, fits, is_possible, use.call is not None, fits and use.is_exported

        return max(self.uses, key=rank, default=None)


def usage_of(checker: Checker, path: Path, name: str) -> Usage:
    project = checker.workspace.project_of(path)
    usage, runner = Usage(), checker.runner(project)
    for source in filter(None, map(project.files.source, (path, *callers_of(project, path)))):
        for assumes_defaults in (False, True):
            analysis = runner.analysis(source, assumes_defaults=assumes_defaults)
            _Watcher(analysis, path, name, usage).run()
            if (best := usage.best()) and (best.call or best.route) and best.inputs:
                return usage
            if not analysis.query.met_defaults:
                break
    return usage


class _Watcher:
    def __init__(self, analysis: Analysis, path: Path, name: str, usage: Usage) -> None:
        self._analysis = analysis
        self._query = analysis.query
        self._path = path
        self._name = name
        self._usage = usage
        self._made: dict[Instance, CellCreated] = {}
        self._uses: dict[Instance, Use] = {}

    def run(self) -> None:
        self._analysis.follow_every_call()
        self._analysis.watch(CellCreated, self._created)
        self._analysis.watch(CellCalled, self._called)
        if self._analysis.options.assumes_defaults:
            with_deep_stack(self._analysis.run_script)
            # It says more of the same calls than the run before it did.
            routes = [use.route for use in self._uses.values()]
            self._usage.uses = [u for u in self._usage.uses if u.call or u.route not in routes]
        else:
            self._analysis.run()
        self._usage.uses += self._uses.values()
        if (mode := self._query.selected_mode) is not Mode.UNKNOWN:
            self._usage.modes.add(mode.value)
        if not self._analysis.options.assumes_defaults:
            self._usage.device = self._usage.device or self._query.device

    def _is_target(self, definition: Class | Function) -> bool:
        return (definition.module.source.path, definition.name) == (self._path, self._name)

    def _created(self, fact: CellCreated) -> None:
        self._made[fact.cell] = fact
        kind, frames = fact.cell.mro[0], self._query.frames
        if isinstance(kind, Class) and self._is_target(kind) and fact.call.is_written:
            route = self._route(frames, fact.call.site)
            arguments = source_of_arguments(fact.call, self._made, self._path)
            is_known = arguments is not None and not (
                route and self._analysis.options.assumes_defaults
            )
            call = f"{self._name}({arguments})" if is_known else None
            self._uses[fact.cell] = Use(span_of(fact.call.site), call, route)
        for depth, frame in enumerate(frames):
            if frame.function and frame.call_site and self._is_target(frame.function):
                # Only the Cell that a function makes last is taken for its result.
                site = span_of(frame.call_site)
                self._uses = {cell: use for cell, use in self._uses.items() if use.site != site}
                if isinstance(frame.call_site.node, tree.Call):
                    route = self._route(frames[:depth], frame.call_site)
                    self._uses[fact.cell] = Use(site, self._literal_call(frame.call_site), route)
                break

    def _route(self, frames: Sequence[FrameView], last: Site) -> list[Site]:
        """Empty unless a script really gets there, by calls that are written in it."""
        if self._query.context.alone or not frames:
            return []
        top = max((n for n, frame in enumerate(frames) if frame.function is None), default=0)
        sites = [*(frame.call_site for frame in frames[top + 1 :]), last]
        route = [
            site
            for frame, site in zip(frames[top:], sites)
            if site and isinstance(site.node, tree.Call) and site.source is frame.module.source
        ]
        return route if len(route) == len(sites) and not route[0].source.cells else []

    def _literal_call(self, site: Site) -> str | None:
        call = self._name + site.text[site.text.index("(") :]
        return call if free_names(call) == [self._name] else None

    def _called(self, fact: CellCalled) -> None:
        use, context = self._uses.get(fact.cell), self._query.context
        if use is None:
            return
        construct = signature_of(self._query.method_of(fact.cell, "construct"))
        declared = fact.cell.slots.get(DECLARED)
        call = declared.call if isinstance(declared, Declaration) else fact.call
        specs = input_specs(call, construct, fact.call) or input_specs(fact.call, construct)
        inputs = None if specs is None else Inputs(specs, span_of(call.site), call is not fact.call)
        if context.compilation and context.compilation.trigger is Trigger.EXPORT:
            use.is_exported = True
            use.exported = use.exported or inputs
        elif context.mode is not Mode.UNKNOWN:
            use.modes.add("graph" if context.mode is Mode.GRAPH else "pynative")
        if inputs and (use.inputs is None or inputs.is_declared > use.inputs.is_declared):
            use.inputs = inputs
            training = fact.cell.slots.get(TRAINING)
            use.training = bool(training and truth_of(training))
