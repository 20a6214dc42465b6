"""Follows one network with given inputs, for `--shapes` and the editor's summary."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from msls.engine.analysis import Analysis
from msls.engine.checker import wanted
from msls.engine.layer_tree import Layer, layer_tree
from msls.engine.target import InputSpec, Target
from msls.interpreter import attributes, entry, names
from msls.interpreter.assumed_inputs import cell_inputs
from msls.interpreter.facts import CellReturned
from msls.interpreter.input_comment import input_comment
from msls.interpreter.records import Signature, signature_of
from msls.knowledge.api import CELL
from msls.project.workspace import Project
from msls.rules.finding import Finding, Severity
from msls.syntax import tree
from msls.text.language import Text, UserError, counted
from msls.values.arguments import Call, made_up_call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.constants import from_python, key_of
from msls.values.notation import declared_tensors
from msls.values.objects import Class, DictValue, Entries, Instance, ListValue
from msls.values.plain import Const, Tensor, TupleValue

# One network is asked for, so it may take far more than a file that is being checked.
_STEPS = 2_000_000
_ALWAYS_SHOWN = ("MS0", "MS5", "MS6")

_NO_NAME = Text("name the network, as in `{path}::Net`", "请指明网络，如 `{path}::Net`")
_NOT_FOUND = Text("`{path}` defines no `{name}`", "`{path}` 中没有定义 `{name}`")
_NO_CELL = Text(
    "`{name}` does not give a Cell that msls can follow", "`{name}` 没有给出 msls 能够跟踪的 Cell"
)
_NEEDS_ARGUMENTS = Text(
    "`{name}` needs arguments: write it as a call, `{name}({parameters})`, with literal values",
    "`{name}` 需要参数：请写成调用 `{name}({parameters})`，并使用字面量",
)
_BAD_ARGUMENTS = Text(
    "`{call}` does not fit the parameters ({parameters})", "`{call}` 与形参（{parameters}）不符"
)
_INPUT_COUNT = Text(
    "`construct({parameters})` cannot take {count}", "`construct({parameters})` 不能接受 {count}"
)


class Summary(NamedTuple):
    """`knows_inputs` is False where layers were only held against each other."""

    network: Layer
    inputs: Sequence[Value]
    knows_inputs: bool
    findings: list[Finding]


def summarise(
    analysis: Analysis, target: Target, specs: Sequence[InputSpec], lenient: bool = False
) -> Summary:
    """Without `specs`, the inputs are those of the file's own call, or of `construct`'s comment.

    If `lenient`, constructor arguments that are not given are unknown. Raises UserError.
    """
    if target.name is None:
        raise UserError(_NO_NAME.format(path=target.path.name))
    machine = analysis.machine
    returns: list[CellReturned] = []
    analysis.watch(CellReturned, returns.append)
    with machine.inside(machine.frame):
        factory = _load(analysis, target, as_script=not specs and target.call is None)
        own = [each for each in returns if each.cell.lineage[0] is factory]
        if not (own and any(isinstance(value, Tensor) for value in own[-1].call.values)):
            returns.clear()
            _run(analysis, factory, target, specs, lenient)
            own = returns
    if not own:
        raise UserError(_NO_CELL.format(name=target.name))
    outputs: dict[Instance, list[Value]] = {}
    for each in returns:
        outputs.setdefault(each.cell, []).append(each.output)
    inputs = own[-1].call.values
    knows_inputs = any(isinstance(value, Tensor) and value.shape is not None for value in inputs)
    return Summary(layer_tree(own[-1].cell, outputs), inputs, knows_inputs, analysis.findings)


def _load(analysis: Analysis, target: Target, as_script: bool) -> Value:
    machine = analysis.machine
    module, name = machine.main, target.name or ""
    if as_script:
        entry.run_script(machine)
    else:
        machine.modules[module.source.path] = module
        module.slots["__name__"] = Const(target.path.stem)
        machine.steps_left = _STEPS
        for statement in module.source.module.body:
            machine.execute((statement,))
    found = names.slot(module, name) or names.star_imported(machine, module, name, set())
    if found is None:
        raise UserError(_NOT_FOUND.format(path=target.path.name, name=name))
    return found


def _run(
    analysis: Analysis, factory: Value, target: Target, specs: Sequence[InputSpec], lenient: bool
) -> None:
    machine = analysis.machine
    machine.steps_left = _STEPS
    signature = signature_of(factory)
    if isinstance(factory, Class):
        initialiser = attributes.class_attribute(machine, (factory, *factory.lineage), "__init__")
        signature = signature_of(initialiser, (UNKNOWN,))
    site = signature.function.header if signature else factory.origin
    site = site or Site(machine.main.source, tree.Node(0, 0))
    network = factory
    if not isinstance(factory, Instance):
        network = machine.call(factory, _arguments(target, signature, site, lenient))
    if not isinstance(network, Instance) or not network.is_a(CELL):
        raise UserError(_NO_CELL.format(name=target.name))
    construct = signature_of(attributes.method_of(machine, network, "construct"))
    site = construct.function.header if construct else network.origin or site
    if specs and construct and not construct.accepts(len(specs)):
        count = counted(len(specs), Text("input", "输入"))
        raise UserError(_INPUT_COUNT.format(parameters=", ".join(construct.names), count=count))
    if specs:
        call = made_up_call(site, *declared_tensors(specs, None), complete=True)
    elif construct and input_comment(construct.function):
        call = cell_inputs(machine, network, construct, site, assumed=False)
    else:
        call = made_up_call(
            site, *[UNKNOWN] * (construct.required if construct else 1), complete=True
        )
    machine.call(network, call)


def _arguments(target: Target, signature: Signature | None, site: Site, lenient: bool) -> Call:
    call = made_up_call(site, complete=True)
    written = ast.parse(target.call or "call()", mode="eval").body
    assert isinstance(written, ast.Call)
    positional = [_literal(ast.literal_eval(node)) for node in written.args]
    keywords = {k.arg or "": _literal(ast.literal_eval(k.value)) for k in written.keywords}
    if signature is None:
        return call.replacing(positional, keywords)
    missing = [
        n for n in signature.names[len(positional) : signature.required] if n not in keywords
    ]
    if missing and not lenient:
        parameters = ", ".join(signature.names[: signature.required])
        raise UserError(_NEEDS_ARGUMENTS.format(name=target.name, parameters=parameters))
    declared = signature.function.node.parameters
    takes_any = any(p.kind is tree.ParameterKind.DOUBLE_STAR for p in declared)
    is_stray = not takes_any and not keywords.keys() <= {p.name for p in declared}
    if is_stray or not signature.accepts(max(len(positional), signature.required)):
        parameters = ", ".join(signature.names)
        raise UserError(_BAD_ARGUMENTS.format(call=target.call, parameters=parameters))
    return call.replacing(positional, {**keywords, **dict.fromkeys(missing, UNKNOWN)})


def _literal(data: object) -> Value:
    if isinstance(data, dict):
        pairs = [(_literal(key), _literal(value)) for key, value in data.items()]
        return DictValue(Entries({key_of(key): (key, value) for key, value in pairs}))
    if isinstance(data, (list, tuple)):
        content = TupleValue(tuple(map(_literal, data)))
        return ListValue(content) if isinstance(data, list) else content
    return from_python(data)


def reportable(findings: Sequence[Finding], project: Project) -> list[Finding]:
    """In order, less those that are turned off, and information that is not about shapes."""
    findings = [
        f for f in findings if f.severity > Severity.INFORMATION or f.code.startswith(_ALWAYS_SHOWN)
    ]
    by_file = groupby(sorted(findings, key=lambda f: (f.span, f.code)), lambda f: f.span.path)
    return [finding for path, group in by_file for finding in wanted(project, path, group)]
