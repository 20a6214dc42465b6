"""Follows one network with given inputs, for `--shapes` and the editor's summary."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from msls.engine.analysis import Analysis
from msls.engine.callers import BORROWED, callers_of, lenders
from msls.engine.checker import wanted
from msls.engine.construction import as_module, given_call, made_by_script
from msls.engine.data_summary import DataSummary, data_sets_in
from msls.engine.layer_tree import Layer, layer_tree
from msls.engine.locations import place_name
from msls.engine.target import InputSpec, Target
from msls.interpreter import entry
from msls.interpreter.facts.cells import CellReturned
from msls.interpreter.facts.context import Context
from msls.interpreter.models.assumed_inputs import cell_inputs
from msls.interpreter.models.input_comment import input_comment
from msls.interpreter.python import attributes, names
from msls.interpreter.python.machine import Machine
from msls.knowledge.api import CELL
from msls.project.source import Source
from msls.project.workspace import Project
from msls.rules.finding import Finding, Severity
from msls.rules.report import span_of
from msls.syntax import tree
from msls.text.language import Text, UserError, counted
from msls.values.arguments import Call, made_up_call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.notation import declared_tensors
from msls.values.objects import Class, Instance
from msls.values.signatures import Signature, signature_of
from msls.values.tensors import Tensor

# One network is asked for, so it may take far more than a file that is being checked.
_STEPS = 2_000_000
_ALWAYS_SHOWN = ("MS0", "MS5", "MS6")

_NO_NAME = Text("name the network, as in `{path}::Net`", "请指明网络，如 `{path}::Net`")
_NOT_FOUND = Text("`{path}` defines no `{name}`", "`{path}` 中没有定义 `{name}`")
_NO_CELL = Text(
    "`{name}` does not give a Cell or a data set that msls can follow",
    "`{name}` 没有给出 msls 能够跟踪的 Cell 或数据集",
)
_NEEDS_ARGUMENTS = Text(
    "`{name}` needs arguments: write it as a call, `{name}({parameters})`",
    "`{name}` 需要参数：请写成调用 `{name}({parameters})`",
)
_BAD_ARGUMENTS = Text(
    "`{call}` does not fit the parameters ({parameters})", "`{call}` 与形参（{parameters}）不符"
)
_NOT_GIVEN = Text(
    "Arguments that have no default are unknown. Write the name as a call to give them.",
    "没有默认值的参数视为未知。可把名称写成调用来给出这些参数。",
)
_MADE_AT = Text("Built as `{call}`, from {place}.", "按 `{call}` 构建，来自 {place}。")
_INPUT_COUNT = Text(
    "`construct({parameters})` cannot take {count}", "`construct({parameters})` 不能接受 {count}"
)


class NetworkSummary(NamedTuple):
    """`knows_inputs` is False where layers were only held against each other.

    It `lacks_arguments` where nothing gave those that its constructor needs.
    """

    network: Layer
    inputs: Sequence[Value]
    knows_inputs: bool
    findings: list[Finding]
    notes: Sequence[Text] = ()
    lacks_arguments: bool = False


class MisfitError(UserError):
    """The given arguments or inputs are not those that the network takes."""


class _NeedsArgumentsError(UserError):
    pass


def summarise(
    project: Project,
    start: Callable[[Source], Analysis],
    source: Source,
    target: Target,
    specs: Sequence[InputSpec],
    lenient: bool = False,
) -> NetworkSummary | DataSummary:
    """Without `specs`, the inputs are those of a script's call, or of `construct`'s comment.

    `start` makes a run that assumes the defaults. If `lenient`, constructor arguments that nothing
    gives are unknown. Raises UserError.
    """
    if target.name is None:
        raise UserError(_NO_NAME.format(path=target.path.name))
    lent = lenders(project, target)
    try:
        return _from_its_file(start(source), target, specs, lent, lenient=False)
    except _NeedsArgumentsError:
        if data := _with_unknown_arguments(start(source), target, lent):
            return data
        callers = map(project.files.source, callers_of(project, target.path))
        for script in (source, *filter(None, callers)):
            if summary := _from_a_script(project, start, script, target, specs):
                return summary
        if not lenient:
            raise
    found = _from_its_file(start(source), target, specs, lent, lenient=True)
    return found._replace(lacks_arguments=True) if isinstance(found, NetworkSummary) else found


def _with_unknown_arguments(
    analysis: Analysis, target: Target, lent: dict[str, Path]
) -> DataSummary | None:
    """What makes a data set often needs only a path, on which its columns do not rest."""
    with analysis.machine.inside(analysis.machine.frame):
        factory = _load(analysis, target, as_script=False)
        is_function = signature_of(factory) is not None
        made = _build(analysis, factory, target, lent, lenient=True) if is_function else UNKNOWN
    found = data_sets_in(made)
    return DataSummary(found, analysis.findings, [_NOT_GIVEN]) if found else None


def _from_its_file(
    analysis: Analysis,
    target: Target,
    specs: Sequence[InputSpec],
    lent: dict[str, Path],
    lenient: bool,
) -> NetworkSummary | DataSummary:
    machine = analysis.machine
    returns: list[CellReturned] = []
    notes = [BORROWED.format(name=name, file=path.name) for name, path in lent.items()]
    analysis.follow_every_call()
    analysis.watch(CellReturned, returns.append)
    with machine.inside(machine.frame):
        factory = _load(analysis, target, as_script=not specs and target.call is None)
        own = [each for each in returns if each.cell.mro[0] is factory]
        is_called = bool(own) and any(isinstance(value, Tensor) for value in own[-1].call.values)
        if specs or target.call or not is_called:
            is_made = is_called and target.call is None
            network = own[-1].cell if is_made else _build(analysis, factory, target, lent, lenient)
            if found := data_sets_in(network):
                return DataSummary(found, analysis.findings, notes)
            returns.clear()
            _run(analysis, network, target, specs)
            own = returns
    return _summary(target, own, returns, analysis.findings, notes)


def _from_a_script(
    project: Project,
    start: Callable[[Source], Analysis],
    script: Source,
    target: Target,
    specs: Sequence[InputSpec],
) -> NetworkSummary | None:
    returns: list[CellReturned] = []
    own: list[CellReturned] = []
    # The script's own call of the Cell serves, if no inputs are given and it has known ones.
    for stops in (True,) if specs else (False, True):
        analysis = start(script)
        analysis.watch(CellReturned, returns.append)
        if (made := made_by_script(analysis, target, stops)) is None:
            return None
        network, site = made
        if stops:
            returns.clear()
            with analysis.machine.inside(analysis.machine.frame):
                _run(analysis, network, target, specs)
        own = [each for each in returns if each.cell is network]
        if own and _are_known(own[-1].call.values):
            break
    place = place_name(project.files, span_of(site))
    note = _MADE_AT.format(call=" ".join(site.text.split()), place=place)
    findings = [
        f for f in analysis.findings if f.span.path != script.path or script.path == target.path
    ]
    return _summary(target, own, returns, findings, [note])


def _are_known(inputs: Sequence[Value]) -> bool:
    return any(isinstance(value, Tensor) and value.shape is not None for value in inputs)


def _summary(
    target: Target,
    own: list[CellReturned],
    returns: list[CellReturned],
    findings: list[Finding],
    notes: list[Text],
) -> NetworkSummary:
    if not own:
        raise UserError(_NO_CELL.format(name=target.name))
    outputs: dict[Instance, list[Value]] = {}
    for each in returns:
        outputs.setdefault(each.cell, []).append(each.output)
    inputs = own[-1].call.values
    return NetworkSummary(
        layer_tree(own[-1].cell, outputs), inputs, _are_known(inputs), findings, notes
    )


def _load(analysis: Analysis, target: Target, as_script: bool) -> Value:
    machine = analysis.machine
    module, name = machine.main, target.name or ""
    if as_script:
        entry.run_script(machine)
    else:
        machine.budget.steps = _STEPS
        as_module(machine, module, target.path.stem)
    found = names.slot(machine, module, name) or names.star_imported(machine, module, name, set())
    if found is None:
        raise UserError(_NOT_FOUND.format(path=target.path.name, name=name))
    return found


def _build(
    analysis: Analysis, factory: Value, target: Target, lent: dict[str, Path], lenient: bool
) -> Value:
    if isinstance(factory, Instance) or data_sets_in(factory):
        return factory
    machine = analysis.machine
    machine.budget.steps = _STEPS
    signature = signature_of(factory)
    if isinstance(factory, Class):
        initialiser = attributes.class_attribute(machine, (factory, *factory.mro), "__init__")
        signature = signature_of(initialiser, (UNKNOWN,))
    site = signature.function.header if signature else factory.origin
    call = given_call(machine, target, lent, site or Site(machine.main.source, tree.Node(0, 0)))
    machine.budget.steps = _STEPS
    with _assuming(machine):
        return machine.call(factory, _fitted(call, target, signature, lenient))


def _assuming(machine: Machine) -> AbstractContextManager[None]:
    return machine.under(Context(assumed=machine.coverage.met_defaults))


def _run(analysis: Analysis, network: Value, target: Target, specs: Sequence[InputSpec]) -> None:
    machine = analysis.machine
    machine.budget.steps = _STEPS
    if not isinstance(network, Instance) or not network.is_a(CELL):
        raise UserError(_NO_CELL.format(name=target.name))
    construct = signature_of(attributes.method_of(machine, network, "construct"))
    site = construct.function.header if construct else network.origin
    site = site or Site(machine.main.source, tree.Node(0, 0))
    if specs and construct and not construct.accepts(len(specs)):
        count = counted(len(specs), Text("input", "输入"))
        raise MisfitError(_INPUT_COUNT.format(parameters=", ".join(construct.names), count=count))
    if specs:
        call = made_up_call(site, *declared_tensors(specs, None), complete=True)
    elif construct and input_comment(construct.function):
        call = cell_inputs(machine, network, construct, site, assumed=False)
    else:
        call = made_up_call(
            site, *[UNKNOWN] * (construct.required if construct else 1), complete=True
        )
    with _assuming(machine):
        machine.call(network, call)


def _fitted(call: Call, target: Target, signature: Signature | None, lenient: bool) -> Call:
    if signature is None or not call.is_complete:
        return call
    positional, keywords = call.positional, call.keywords
    missing = [
        n for n in signature.names[len(positional) : signature.required] if n not in keywords
    ]
    if missing and not lenient:
        parameters = ", ".join(signature.names[: signature.required])
        kind = MisfitError if target.call else _NeedsArgumentsError
        raise kind(_NEEDS_ARGUMENTS.format(name=target.name, parameters=parameters))
    declared = signature.function.node.parameters
    takes_any = any(p.kind is tree.ParameterKind.DOUBLE_STAR for p in declared)
    is_stray = not takes_any and not keywords.keys() <= {p.name for p in declared}
    if is_stray or not signature.accepts(max(len(positional), signature.required)):
        parameters = ", ".join(signature.names)
        raise MisfitError(_BAD_ARGUMENTS.format(call=target.call, parameters=parameters))
    return call.replacing(positional, {**keywords, **dict.fromkeys(missing, UNKNOWN)})


def reportable(findings: Sequence[Finding], project: Project) -> list[Finding]:
    """In order, less those that are turned off, and information that is not about shapes."""
    findings = [
        f for f in findings if f.severity > Severity.INFORMATION or f.code.startswith(_ALWAYS_SHOWN)
    ]
    by_file = groupby(sorted(findings, key=lambda f: (f.span, f.code)), lambda f: f.span.path)
    return [finding for path, group in by_file for finding in wanted(project, path, group)]
