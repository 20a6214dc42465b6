"""A fix, as a rule offers it."""

from __future__ import annotations

from typing import NamedTuple, Optional

from msls.project.source import Source
from msls.text.edits import Edit
from msls.text.language import Text
from msls.values.base import Site


class Change(NamedTuple):
    source: Source
    edits: tuple[Edit, ...]


MaybeChange = Optional[Change]


class Fix(NamedTuple):
    """A safe fix cannot change a program that worked."""

    title: Text
    change: MaybeChange
    safe: bool = False


def replace(site: Site | None, text: str) -> MaybeChange:
    return site and Change(site.source, (Edit(site.node.start, site.node.end, text),))


def insert(source: Source, offset: int, text: str) -> Change:
    return Change(source, (Edit(offset, offset, text),))


def surround(site: Site, before: str, after: str) -> Change:
    start, end = site.node.start, site.node.end
    edits = (Edit(start, start, before), Edit(end, end, after))
    return Change(site.source, tuple(edit for edit in edits if edit.text))


def combine(*changes: MaybeChange) -> MaybeChange:
    """All of the changes, provided that each exists and all are in one file."""
    present = [change for change in changes if change is not None]
    if len(present) < len(changes) or len({change.source for change in present}) != 1:
        return None
    edits = dict.fromkeys(edit for change in present for edit in change.edits)
    return Change(present[0].source, tuple(edits))
