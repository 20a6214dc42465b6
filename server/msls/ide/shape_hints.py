"""The shapes that a file's variables and layers have, as inlay hints and hovers."""

from __future__ import annotations

import re
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from msls.engine.analysis import Analysis
from msls.engine.data_summary import columns_notation
from msls.engine.layer_tree import alternatives
from msls.ide.annotations import Hint, Hover
from msls.ide.bindings import reaching_binding
from msls.ide.changes import changed_span
from msls.ide.markdown import code_block
from msls.interpreter.facts.cells import CellCalled, CellReturned, LayerApplied
from msls.interpreter.facts.data_sets import StepTaken
from msls.interpreter.facts.python import VariableAssigned
from msls.interpreter.query import Query
from msls.interpreter.state.data_sets import DataSet
from msls.project.source import Source
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.notation import notation_of
from msls.values.objects import Instance
from msls.values.signatures import signature_of

_MAX_LISTED = 24
_NAME = re.compile(r"(?<![\w.])\w+")

_SEVERAL = Text("It has {count} shapes in different calls:", "它在不同的调用中有 {count} 种形状：")
_NO_CALL = Text(
    "No call is known, so this rests on the class's own defaults and comments.",
    "未找到调用处，结果依据的是类自身的默认值和注释。",
)


class _Basis(IntEnum):
    """What a shape rests on. Only the best basis that a place has is shown."""

    ALONE = 0
    REAL_CALL = 1


class _Place(NamedTuple):
    """An assignment's target and the end of a data set's step get a hint. The rest have hovers."""

    start: int
    end: int
    is_assignment: bool


class FileShapes:
    """What the runs that reach one file have seen in it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._seen: dict[_Place, dict[_Basis, dict[str, None]]] = {}
        self._functions: dict[_Place, tree.Node] = {}

    @property
    def has_places(self) -> bool:
        return bool(self._seen)

    def add(self, other: FileShapes) -> None:
        """`other` may be of an earlier text. What it saw in the edited part is then left out."""
        old, new = other.source.text, self.source.text
        head, end = (len(new), len(new)) if old == new else changed_span(old, new)
        shift = len(new) - len(old)
        for was, by_basis in other._seen.items():
            if was.end > head and was.start < end - shift:
                continue
            place = was if was.end <= head else _Place(was.start + shift, was.end + shift, was[2])
            for basis, texts in by_basis.items():
                self._seen.setdefault(place, {}).setdefault(basis, {}).update(texts)
            if old == new and was in other._functions:
                self._functions[place] = other._functions[was]

    def watch(self, analysis: Analysis) -> None:
        """It does not change how the run goes, so the run's findings are as good as any."""
        analysis.watch(VariableAssigned, partial(self._assigned, analysis.query))
        analysis.overhear(CellCalled, partial(self._called, analysis.query))
        analysis.overhear(CellReturned, partial(self._returned, analysis.query))
        analysis.watch(LayerApplied, partial(self._returned, analysis.query))
        analysis.watch(StepTaken, partial(self._stepped, analysis.query))

    def _holds(self, site: Site) -> bool:
        return site.source is self.source or site.source.path == self.source.path

    def _record(
        self,
        query: Query,
        site: Site,
        text: str,
        function: tree.Node | None,
        is_assignment: bool = False,
    ) -> None:
        if self._holds(site):
            place = _Place(site.node.start, site.node.end, is_assignment)
            basis = _Basis.ALONE if query.context.alone else _Basis.REAL_CALL
            self._seen.setdefault(place, {}).setdefault(basis, {})[text] = None
            if function is not None:
                self._functions[place] = function

    def _assigned(self, query: Query, fact: VariableAssigned) -> None:
        if not self._holds(fact.target):
            return
        function = query.frame.function
        gets_hint = query.context.compilation is not None or any(
            frame.function
            and frame.function.name == "construct"
            and isinstance(frame.receiver, Instance)
            for frame in reversed(query.frames)
        )
        self._record(
            query, fact.target, _text(fact.value), function.node if function else None, gets_hint
        )

    def _stepped(self, query: Query, fact: StepTaken) -> None:
        made = fact.data_set
        site, text = made.call.site, columns_notation(made)
        is_unchanged = any(columns_notation(before) == text for before in made.inputs)
        goes_on = site.source.text[site.node.end : site.node.end + 1] == "."
        if made.known and not (is_unchanged and goes_on):
            end = site.at(tree.Node(site.node.end - 1, site.node.end))
            self._record(query, end, text, None, is_assignment=True)

    def _called(self, query: Query, fact: CellCalled) -> None:
        construct = signature_of(query.method_of(fact.cell, "construct"))
        if construct is None or not self._holds(construct.function.site):
            return
        for position, parameter in enumerate(construct.parameters):
            if (value := fact.call.get(position, parameter.name)) is not None:
                name = tree.Node(parameter.start, parameter.start + len(parameter.name))
                function = construct.function
                self._record(query, function.site.at(name), _text(value), function.node)

    def _returned(self, query: Query, fact: CellReturned | LayerApplied) -> None:
        node = fact.call.site.node
        if isinstance(node, tree.Call) and fact.call.sites and self._holds(fact.call.site):
            text = f"{', '.join(map(_text, fact.call.values))} → {_text(fact.output)}"
            self._record(query, fact.call.site.at(node.function), text, None)

    def _shown(self, place: _Place) -> list[str]:
        basis = max(self._seen[place])
        texts = list(self._seen[place][basis])
        if basis is _Basis.ALONE:
            # A class is evaluated several times over, with less and then more assumed.
            texts = [
                t for t in texts if not any(_says_less(t, other) for other in texts[:_MAX_LISTED])
            ]
        return texts if any("[" in text or ":" in text for text in texts) else []

    def _explanation(self, place: _Place, language: str, listing: str) -> list[str]:
        count = len(self._shown(place))
        lines = [_SEVERAL.format(count=count).render(language)] if count > 1 else []
        is_alone = max(self._seen[place]) is _Basis.ALONE
        return [*lines, listing, *([_NO_CALL.render(language)] if is_alone else [])]

    def hints(self, language: str) -> list[Hint]:
        return [
            Hint(
                place.end,
                alternatives(texts),
                "\n".join(self._explanation(place, language, "\n".join(texts[:_MAX_LISTED]))),
            )
            for place in sorted(self._seen)
            if place.is_assignment and (texts := self._shown(place))
        ]

    def hover(self, offset: int, language: str) -> Hover | None:
        under = [place for place in self._seen if place.start <= offset < place.end]
        place = min(under, key=lambda each: each.end - each.start, default=None)
        start, end = (place.start, place.end) if place else self._name_at(offset)
        place = place or self._binding_of(start, end)
        texts = self._shown(place) if place else []
        if place is None or not texts:
            return None
        name = " ".join(self.source.text[start:end].split())
        listing = code_block("\n".join(f"{name}: {text}" for text in texts[:_MAX_LISTED]))
        return Hover(start, end, "\n\n".join(self._explanation(place, language, listing)))

    def _name_at(self, offset: int) -> tuple[int, int]:
        spans = (
            m.span() for m in _NAME.finditer(self.source.text, max(offset - 200, 0), offset + 200)
        )
        return next((span for span in spans if span[0] <= offset < span[1]), (offset, offset))

    def _binding_of(self, start: int, end: int) -> _Place | None:
        """The one assignment or parameter that a read of a variable must come from."""
        text = self.source.text
        bindings = {
            place.start: place
            for place, function in self._functions.items()
            if function.start <= start < function.end
            and text[place.start : place.end] == text[start:end]
        }
        for place in bindings.values():
            function = self._functions[place]
            if isinstance(function, tree.FunctionDef):
                found = reaching_binding(function, text[start:end], start)
                if found is not None and found.start in bindings:
                    return bindings[found.start]
        return None


def _text(value: Value) -> str:
    if isinstance(value, DataSet) and value.known:
        return columns_notation(value)
    return notation_of(value) or "?"


def _says_less(text: str, other: str) -> bool:
    """Whether `other` is `text` with unknown parts filled in."""
    if text == other or len(other) > 200 or text.count("?") > 8:
        return False
    pattern = (
        re.escape(text).replace(r"\?", ".+").replace("…,", "(?:.+,)?").replace(r"\[", r"\w*\[")
    )
    return re.fullmatch(pattern, other) is not None
