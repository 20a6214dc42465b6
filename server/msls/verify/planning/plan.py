"""Decides how a Cell is made and called, and says where each choice came from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msls.engine.callers import BORROWED, lenders
from msls.engine.checker import Checker
from msls.engine.locations import place_name
from msls.engine.target import InputSpec, Target
from msls.project.source import Source
from msls.rules.finding import Span
from msls.syntax import tree
from msls.syntax.parser import parse_expression
from msls.text.language import Text, UserError
from msls.values.base import Site
from msls.verify.planning.arguments import Spec, describe, given_specs
from msls.verify.planning.definitions import definitions_in
from msls.verify.planning.usage import Use, usage_of

_NOT_DEFINED = Text("`{file}` does not define `{name}`", "`{file}` 中没有定义 `{name}`")
_MADE = Text("Built as `{call}`, from {origin}.", "按 `{call}` 构建，来自{origin}。")
_REPLAYED = Text(
    "Built as `{call}`, from {origin}. Its arguments come from running the lines of `{script}` "
    "that they depend on, with no command-line arguments.",
    "按 `{call}` 构建，来自{origin}。其参数由运行 `{script}` 中它们所依赖的代码行得到"
    "（不带命令行参数）。",
)
_CALLED = Text("Inputs: {inputs}, from {origin}.", "输入：{inputs}，来自{origin}。")
_TWO_SIZES = Text("{first}, then {second}", "先 {first}，后 {second}")
_AT = Text("{place}", " {place}")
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
    # If there is a `route`, the runner follows it and does not evaluate `call`.
    route: list[tuple[str, int, int]] = field(default_factory=list)
    borrowed: dict[str, list[str]] = field(default_factory=dict)

    @property
    def scripts(self) -> list[Path]:
        """The files that are run beside the Cell's own."""
        return [*(Path(hop[0]) for hop in self.route), *map(Path, self.borrowed)]

    def take_defaults(self) -> None:
        self.route, self.is_bare = [], True
        self.notes[0] = _MADE.format(call=self.call, origin=_DEFAULTS)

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
    use = usage.best(len(inputs))
    lent = lenders(workspace.project_of(target.path), target)

    def at(span: Span) -> Text:
        return _AT.format(place=place_name(workspace.files, span))

    mode = workspace.project_of(target.path).settings.mode
    seen = {each for use in usage.uses for each in use.modes} or usage.modes or {"pynative"}
    call = target.call or (use.call if use else None)
    modes = seen if mode == "auto" else {mode}
    plan = Plan(name, call or f"{name}()", call is None, definition, modes, usage.device)
    origin = _REQUEST if target.call else at(use.site) if use and call else _DEFAULTS
    plan.notes.append(_MADE.format(call=" ".join(plan.call.split()), origin=origin))
    if use and use.route and call is None:
        plan.route, plan.is_bare = list(map(_hop, use.route)), False
        written, script = " ".join(use.route[-1].text.split()), use.route[0].source.path.name
        plan.notes[0] = _REPLAYED.format(call=written, origin=at(use.site), script=script)
    for each, path in lent.items():
        plan.borrowed.setdefault(path.as_posix(), []).append(each)
        plan.notes.append(BORROWED.format(name=each, file=path.name))
    plan.is_exported = any(each.is_exported for each in usage.uses)
    # Inputs that suit one Cell need not suit another of its class.
    alike = [each for each in usage.uses if each.inputs and _makes_the_same(each, plan.call)]
    if use and plan.route:
        alike, plan.is_exported = [use] if use.inputs else [], use.is_exported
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


def _hop(site: Site) -> tuple[str, int, int]:
    """Where the call ends, as Python's `ast` counts."""
    line, column = site.source.lines.position(site.node.end)
    before = site.source.lines.line(line)[:column]
    return site.source.path.as_posix(), line + 1, len(before.encode("utf-8", "replace"))


def _makes_the_same(use: Use, call: str) -> bool:
    one, other = parse_expression(use.call or ""), parse_expression(call)
    return one is not None and other is not None and _without_spans(one) == _without_spans(other)


def _without_spans(part: object) -> object:
    if isinstance(part, tree.Node):
        fields = (value for name, value in vars(part).items() if name not in ("start", "end"))
        return [type(part), *map(_without_spans, fields)]
    return list(map(_without_spans, part)) if isinstance(part, tuple) else part


def _definition(source: Source, name: str) -> Span:
    found = [each.name for each in definitions_in(source) if each.name.id == name]
    if found:
        return Span(source.path, found[-1].start, found[-1].end)
    # It may be imported or assigned, or lie in a statement that does not parse.
    mention = re.search(rf"\b{re.escape(name)}\b|import \*", source.text)
    if mention is None:
        raise UserError(_NOT_DEFINED.format(file=source.path.name, name=name))
    return Span(source.path, *mention.span())
