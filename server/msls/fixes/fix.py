"""A fix, as a rule offers it."""

from __future__ import annotations

from typing import NamedTuple, Optional

from msls.fixes.steps import Codemod, Recipe, Step, edits_of
from msls.project.source import Source
from msls.text.edits import Edit
from msls.text.language import Text
from msls.text.lines import indentation_at, newline_at
from msls.values.base import Site


class Change(NamedTuple):
    source: Source
    steps: tuple[Step, ...]

    @property
    def edits(self) -> tuple[Edit, ...]:
        return edits_of(self.steps)


MaybeChange = Optional[Change]


class Fix(NamedTuple):
    """A safe fix cannot change a program that worked.

    One that `reaches_out` mends the cause, which may lie in another file than the finding.
    """

    title: Text
    change: MaybeChange
    safe: bool = False
    reaches_out: bool = False


def replace(site: Site | None, text: str) -> MaybeChange:
    return site and Change(site.source, (Edit(site.node.start, site.node.end, text),))


def insert(source: Source, offset: int, text: str) -> Change:
    return Change(source, (Edit(offset, offset, text),))


def surround(site: Site, before: str, after: str) -> Change:
    start, end = site.node.start, site.node.end
    edits = (Edit(start, start, before), Edit(end, end, after))
    return Change(site.source, tuple(edit for edit in edits if edit.text))


def transform(site: Site, name: str, *arguments: str | int, form: str = "expression") -> Change:
    """The codemod `name`, to be run on the code at `site` if the fix is ever asked for."""
    text, start = site.source.text, site.node.start
    indent = "" if form in ("expression", "signature") else indentation_at(text, start)
    recipe = Recipe(name, form, site.text, indent, newline_at(text, start), arguments)
    return Change(site.source, (Codemod(start, site.node.end, recipe),))


def combine(*changes: MaybeChange) -> MaybeChange:
    """All of the changes, provided that each exists and all are in one file."""
    present = [change for change in changes if change is not None]
    if len(present) < len(changes) or len({change.source for change in present}) != 1:
        return None
    steps = dict.fromkeys(step for change in present for step in change.steps)
    return Change(present[0].source, tuple(steps))
