"""What hovering over one of MindSpore's names shows."""

from __future__ import annotations

from msls.engine.analysis import Analysis
from msls.ide.annotations import Hover
from msls.ide.markdown import code_block
from msls.interpreter.facts.api import ApiNamed, BuiltinCalled
from msls.knowledge.api import Api, Symbol
from msls.knowledge.api.tables import releases_where
from msls.knowledge.contracts import witnesses
from msls.knowledge.contracts.clauses import CALLED, Clause
from msls.knowledge.contracts.tables import ANY_FORM, contracts_in
from msls.knowledge.release import Release, label_of
from msls.knowledge.traits import traits_of
from msls.project.source import Source
from msls.rules.common.contracts import need_of, slot_name
from msls.rules.wording import last_name, listed
from msls.syntax import tree
from msls.text.language import Text, joined
from msls.values.base import Site

_RELEASES = Text(
    "**Releases** with a table that have it: {releases}", "**含有它的已知版本**：{releases}"
)
_DEVICES = Text("**Devices:** {devices}", "**设备**：{devices}")
_DEPRECATED = Text("**Deprecated.**", "**已弃用。**")
_REPLACED = Text("**Deprecated:** use `{name}`", "**已弃用**：请改用 `{name}`")
_PYTORCH = Text("**Unlike PyTorch:** {difference}", "**与 PyTorch 的差异**：{difference}")
_TAKES = Text("**Takes**, as measured on {release}:", "**接受的参数**（在 {release} 上实测）：")
_TAKES_LATER = Text("- when called, {slot}: {needs}", "- 调用时，{slot}：{needs}")
_TAKES_NOW = Text("- {slot}: {needs}", "- {slot}：{needs}")
_LINE_WIDTH = 80


class FileApis:
    """The names of MindSpore that one version of a file uses."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._named: dict[tuple[int, int], tuple[tree.Node, str]] = {}
        self._api: Api | None = None
        self._release: Release | None = None

    def watch(self, analysis: Analysis) -> None:
        analysis.watch(ApiNamed, lambda fact: self._note(fact.site, fact.name))
        analysis.watch(BuiltinCalled, self._called)
        self._api, self._release = analysis.query.api, analysis.query.release

    def _note(self, site: Site, name: str) -> None:
        if site.source is self.source and not isinstance(site.node, tree.Call):
            self._named.setdefault((site.node.start, site.node.end), (site.node, name))

    def _called(self, fact: BuiltinCalled) -> None:
        """A name that was imported or assigned is known by what calling it does."""
        site = fact.call.site
        if isinstance(site.node, tree.Call) and isinstance(site.node.function, tree.Name):
            self._note(site.at(site.node.function), fact.name.removesuffix(".__call__"))

    def hover(self, offset: int, language: str) -> Hover | None:
        around = (each for (start, end), each in self._named.items() if start <= offset < end)
        names = ((last_name(Site(self.source, node)).node, name) for node, name in around)
        node, name = next(((n, name) for n, name in names if n.start <= offset), (None, ""))
        if node is None or self._api is None:
            return None
        symbol = self._api.witnesses[0].symbol(name)
        if symbol is None or symbol.kind in ("dtype", "object"):
            return None
        facts = [line.render(language) for line in _facts(name, symbol)]
        if self._release and (takes := _contract(name, self._release)):
            facts.append("\n".join(line.render(language) for line in takes))
        signature = code_block(_signatures(name, symbol), "python")
        return Hover(node.start, node.end, "\n\n".join([signature, *facts]))


def _signatures(name: str, symbol: Symbol) -> str:
    lines = []
    for overload in symbol.overloads:
        parameters = [each.replace("=dtype:", "=") for each in overload.written]
        line = f"{name}({', '.join(parameters)})"
        tall = "".join([f"{name}(\n", *(f"    {each},\n" for each in parameters), ")"])
        lines.append(line if len(line) <= _LINE_WIDTH else tall)
    return "\n".join(lines) or name


def _facts(name: str, symbol: Symbol) -> list[Text]:
    facts = []
    if releases := releases_where(lambda table: table.symbol(name) is not None):
        facts.append(_RELEASES.format(releases=releases))
    if symbol.devices:
        facts.append(_DEVICES.format(devices=listed(symbol.devices)))
    if symbol.deprecation:
        substitute = symbol.deprecation.substitute
        facts.append(_REPLACED.format(name=substitute) if substitute else _DEPRECATED)
    if difference := traits_of(name).difference:
        facts.append(_PYTORCH.format(difference=difference))
    return facts


def _contract(name: str, release: Release) -> list[Text]:
    """A line for each parameter, of what holds with the defaults and in every form of the call."""
    keys = (name, f"{name}.__call__")
    version = next((version for key in keys for version in witnesses(release, key)), None)
    if version is None:
        return []
    by_slot: dict[str, list[Clause]] = {}
    for key in keys:
        contracts = [
            each
            for each in contracts_in(version, key)
            if ANY_FORM not in each.forms and all(c.sort != "missing" for c in each.clauses)
        ]
        for clause in contracts[0].clauses if len(contracts) == 1 else ():
            if all(is_default for *_, is_default in clause.given):
                by_slot.setdefault(clause.slot, []).append(clause)
    lines = []
    for slot, clauses in by_slot.items():
        # An int and a float have the same limits, and a layer's dtypes are those of its weights.
        skipped = {"int"} if any(each.sort == "float" for each in clauses) else set()
        skipped |= {"dtype", "type"} if traits_of(name).weights else set()
        shown = sorted(
            (c for c in clauses if c.sort not in skipped), key=lambda c: c.sort != "kind"
        )
        if needs := dict.fromkeys(filter(None, (need_of(each, clauses) for each in shown))):
            wording = _TAKES_LATER if slot.startswith(CALLED) else _TAKES_NOW
            lines.append(
                wording.format(slot=slot_name(slot), needs=joined(needs, Text("; ", "；")))
            )
    return lines and [_TAKES.format(release=label_of(version)), *lines]
