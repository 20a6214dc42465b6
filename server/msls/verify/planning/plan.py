"""Decides how a Cell is made and called, and says where each choice came from."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from msls.engine.checker import Checker
from msls.engine.locations import locate
from msls.engine.target import InputSpec, Target
from msls.project.source import Source
from msls.rules.finding import Span
from msls.text.language import Text, UserError
from msls.verify.planning.arguments import Spec, describe, given_specs
from msls.verify.planning.definitions import definitions_in
from msls.verify.planning.usage import Use, usage_of

_NOT_DEFINED = Text("`{file}` does not define `{name}`", "`{file}` 中没有定义 `{name}`")
_MADE = Text("Built as `{call}`, from {origin}.", "按 `{call}` 构建，来自{origin}。")
_CALLED = Text("Inputs: {inputs}, from {origin}.", "输入：{inputs}，来自{origin}。")
_TWO_SIZES = Text("{first}, then {second}", "先 {first}，后 {second}")
_AT = Text("{file}:{line}", " {file}:{line}")
_REQUEST = Text("the request", "本次请求")
_DEFAULTS = Text("its defaults", "其默认参数")
_TRAINING = Text("Run in training mode, as the project does.", "与项目一致，在训练模式下运行。")


@dataclass
class Plan:
    """`is_bare` if nothing is known of the arguments, so that only the defaults can serve."""

    name: str
    call: str
    is_bare: bool
    definition: Span
    modes: set[str]
    device: str | None
    inputs: list[Spec] | None = None
    is_declared: bool = False
    training: bool = False
    is_exported: bool = False
    exported: list[Spec] | None = None
    notes: list[Text] = field(default_factory=list)

    def take_inputs(self, inputs: list[Spec], origin: Text) -> None:
        self.inputs = inputs
        first, second = (" ".join(f"`{describe(s, size)}`" for s in inputs) for size in (0, 1))
        listed = (
            (first or "-") if first == second else _TWO_SIZES.format(first=first, second=second)
        )
        self.notes.append(_CALLED.format(inputs=listed, origin=origin))


def plan_cell(checker: Checker, target: Target, name: str, inputs: Sequence[InputSpec]) -> Plan:
    """Raises UserError."""
    workspace = checker.workspace
    definition = _definition(workspace.files.read(target.path), name)
    usage = usage_of(checker, target.path, name)
    use = usage.best

    def at(span: Span) -> Text:
        return _AT.format(file=span.path.name, line=locate(workspace.files, span).line + 1)

    mode = workspace.project_of(target.path).settings.mode
    seen = {each for use in usage.uses for each in use.modes} or usage.modes or {"pynative"}
    call = target.call or (use.call if use else None)
    modes = seen if mode == "auto" else {mode}
    plan = Plan(name, call or f"{name}()", call is None, definition, modes, usage.device)
    origin = _REQUEST if target.call else at(use.site) if use and call else _DEFAULTS
    plan.notes.append(_MADE.format(call=" ".join(plan.call.split()), origin=origin))
    plan.is_exported = any(each.is_exported for each in usage.uses)
    # Inputs that suit one Cell need not suit another of its class.
    alike = [each for each in usage.uses if each.inputs and _makes_the_same(each, plan.call)]
    source = use if use in alike else next(iter(alike), None)
    if inputs:
        plan.take_inputs(given_specs(inputs), _REQUEST)
    elif source and source.inputs:
        plan.take_inputs(source.inputs.specs, at(source.inputs.site))
        plan.is_declared = source.inputs.is_declared
        plan.exported = next((each.exported.specs for each in alike if each.exported), None)
    if source and source.training:
        plan.training = True
        plan.notes.append(_TRAINING)
    return plan


def _makes_the_same(use: Use, call: str) -> bool:
    try:
        return use.call is not None and ast.dump(ast.parse(use.call)) == ast.dump(ast.parse(call))
    except SyntaxError:
        return False


def _definition(source: Source, name: str) -> Span:
    found = [each.name for each in definitions_in(source) if each.name.id == name]
    if found:
        return Span(source.path, found[-1].start, found[-1].end)
    # It may be imported or assigned, or lie in a statement that does not parse.
    mention = re.search(rf"\b{re.escape(name)}\b|import \*", source.text)
    if mention is None:
        raise UserError(_NOT_DEFINED.format(file=source.path.name, name=name))
    return Span(source.path, *mention.span())
