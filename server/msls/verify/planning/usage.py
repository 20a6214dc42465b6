"""How the project makes and calls a Cell, as far as the analyser can tell."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from msls.engine.analysis import Analysis
from msls.engine.checker import Checker
from msls.engine.run import conditions_of
from msls.engine.target import target_in
from msls.interpreter import attributes
from msls.interpreter.containers import TRAINING
from msls.interpreter.context import Trigger
from msls.interpreter.facts import CellCalled, CellCreated
from msls.interpreter.models import compilation
from msls.interpreter.models.declared_inputs import DECLARED
from msls.interpreter.records import Declaration, signature_of
from msls.knowledge.effects import Mode
from msls.rules.finding import Span
from msls.rules.report import span_of
from msls.syntax import tree
from msls.text.language import UserError
from msls.values.base import Site
from msls.values.constants import truth_of
from msls.values.objects import Class, Function, Instance
from msls.verify.planning.arguments import Spec, input_specs, source_of_arguments

_MAX_CALLERS = 8


class Inputs(NamedTuple):
    """`is_declared` if `set_inputs` gave them."""

    specs: list[Spec]
    site: Span
    is_declared: bool = False


@dataclass
class Use:
    """One Cell that the project makes. `call` is source that makes it again, if that is known."""

    site: Span
    call: str | None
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

    @property
    def best(self) -> Use | None:
        def rank(use: Use) -> tuple[bool, bool, bool]:
            return use.call is not None, use.inputs is not None, use.is_exported

        return max(self.uses, key=rank, default=None)


def usage_of(checker: Checker, path: Path, name: str) -> Usage:
    project = checker.workspace.project_of(path)
    usage = Usage()
    for entry in (path, *project.index.entry_points_reaching(path)[:_MAX_CALLERS]):
        reader = checker.runner(project).reader()
        source = reader.source(entry)
        if source is not None:
            _Watcher(Analysis(source, reader, conditions_of(project)), path, name, usage).run()
        if (best := usage.best) and best.call and best.inputs:
            break
    return usage


class _Watcher:
    def __init__(self, analysis: Analysis, path: Path, name: str, usage: Usage) -> None:
        self._analysis = analysis
        self._machine = analysis.machine
        self._path = path
        self._name = name
        self._usage = usage
        self._made: dict[Instance, CellCreated] = {}
        self._uses: dict[Instance, Use] = {}

    def run(self) -> None:
        self._analysis.watch(CellCreated, self._created)
        self._analysis.watch(CellCalled, self._called)
        self._analysis.run()
        self._usage.uses += self._uses.values()
        settings = self._machine.process.slots
        if compilation.global_mode(self._machine) is Mode.GRAPH:
            self._usage.modes.add("graph")
        elif "mode" in settings:
            self._usage.modes.add("pynative")
        self._usage.device = self._usage.device or compilation.device_target(self._machine)

    def _is_target(self, definition: Class | Function) -> bool:
        return (definition.module.source.path, definition.name) == (self._path, self._name)

    def _created(self, fact: CellCreated) -> None:
        self._made[fact.cell] = fact
        kind, frame = fact.cell.lineage[0], self._machine.frame
        if isinstance(kind, Class) and self._is_target(kind) and fact.call.is_written:
            arguments = source_of_arguments(fact.call, self._made, self._path)
            call = None if arguments is None else f"{self._name}({arguments})"
            if call is None and frame.function is None and frame.module.source.path == self._path:
                # At the top of its own file, the call can be evaluated just as it stands.
                call = fact.call.site.text
            self._uses[fact.cell] = Use(span_of(fact.call.site), call)
        elif frame.function and frame.call_site and self._is_target(frame.function):
            # The target is a function. Only the Cell that it makes last is taken for its result.
            site = span_of(frame.call_site)
            self._uses = {cell: use for cell, use in self._uses.items() if use.site != site}
            if isinstance(frame.call_site.node, tree.Call):
                self._uses[fact.cell] = Use(site, self._literal_call(frame.call_site))

    def _literal_call(self, site: Site) -> str | None:
        try:
            return target_in(self._path, self._name + site.text[site.text.index("(") :]).call
        except UserError:
            return None

    def _called(self, fact: CellCalled) -> None:
        use, context = self._uses.get(fact.cell), self._machine.context
        if use is None:
            return
        construct = signature_of(attributes.method_of(self._machine, fact.cell, "construct"))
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
