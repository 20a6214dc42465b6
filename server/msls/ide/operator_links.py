"""What the editor can do with an Ascend C operator's definition: go there, or register from it."""

from __future__ import annotations

from typing import NamedTuple

from msls.fixes.registration import rewritten, with_registration
from msls.ide.session import Session
from msls.interpreter.facts.custom_operators import (
    CustomCalled,
    CustomCreated,
    ExtensionRead,
    RegistrationNamed,
)
from msls.interpreter.state.custom_operators import site_in
from msls.project.operators import DefinedOperator
from msls.project.source import Source
from msls.rules.ascend.registration import REWRITE
from msls.rules.common.registration import argument_site
from msls.rules.wording import last_name
from msls.syntax import tree
from msls.syntax.ascend.definition import Port
from msls.text.edits import Edit, apply_edits
from msls.text.language import Text
from msls.values.base import Site


class Offer(NamedTuple):
    title: Text
    edits: tuple[Edit, ...]


class OperatorLinks:
    def __init__(self, session: Session, source: Source) -> None:
        self._source = source
        self._links: list[tuple[tree.Node, Site]] = []
        self._offers: list[tuple[tree.Node, Offer]] = []
        if not session.uses_mindspore(source.path):
            return
        analysis = session.analysis_of(source)
        self._query = analysis.query
        analysis.watch(RegistrationNamed, self._registered)
        analysis.watch(CustomCreated, self._created)
        analysis.watch(CustomCalled, self._called)
        analysis.watch(ExtensionRead, self._read)
        analysis.run()

    def target(self, offset: int) -> Site | None:
        return next((to for node, to in self._links if node.start <= offset <= node.end), None)

    def offer(self, start: int, end: int) -> Offer | None:
        near = (offer for node, offer in self._offers if node.start <= end and start <= node.end)
        return next(near, None)

    def _link(self, site: Site | None, defined: DefinedOperator, port: Port | None = None) -> None:
        if site is not None and site.source is self._source:
            self._links.append((site.node, site_in(defined, port)))

    def _registered(self, fact: RegistrationNamed) -> None:
        info = fact.info
        defined, name = self._query.definition_of(fact.by), self._query.ascend_name(fact.by)
        if defined is None or name is None:
            return
        self._link(info.name.origin if info.name else None, defined)
        for port in defined.definition.ports or ():
            for step in info.of(port.method):
                if step.text("name") == port.name:
                    self._link(argument_site(step, "name"), defined, port)
        change = rewritten(self._query.api, info.call.site, name, defined.definition)
        self._offer(info.call.site, change.edits if change else (), defined)

    def _created(self, fact: CustomCreated) -> None:
        operator, query = fact.operator, self._query
        defined, name = query.definition_of(operator), query.ascend_name(operator)
        if defined is None or name is None:
            return
        self._link(operator.call.site_of(*operator.place("func")), defined)
        if not operator.registrations:
            change = with_registration(query.api, operator.call, name, defined.definition)
            self._offer(operator.call.site, change.edits if change else (), defined)

    def _called(self, fact: CustomCalled) -> None:
        site = fact.call.site
        defined = self._query.definition_of(fact.operator)
        if defined and isinstance(site.node, tree.Call):
            callee = site.at(site.node.function)
            self._link(None if isinstance(callee.node, tree.Call) else last_name(callee), defined)

    def _read(self, fact: ExtensionRead) -> None:
        if fact.site.source is self._source and (found := fact.extension.functions.get(fact.name)):
            source, binding = found
            target = Site(source, tree.Node(binding.start, binding.end))
            self._links.append((last_name(fact.site).node, target))

    def _offer(self, site: Site, edits: tuple[Edit, ...], defined: DefinedOperator) -> None:
        text = self._source.text
        if site.source is self._source and apply_edits(text, edits) != text:
            title = REWRITE.format(file=defined.source.path.name)
            self._offers.append((site.node, Offer(title, edits)))
