"""What one kind of MindSpore message means."""

from __future__ import annotations

from typing import NamedTuple

from msls.text.language import Text


class Explanation(NamedTuple):
    """`pattern` is searched for in the log with its white space collapsed.

    A `generic` one is given only if nothing more specific matches. A `harmless` one is no error.
    """

    pattern: str
    rule: str | None
    meaning: Text
    repair: Text
    generic: bool = False
    harmless: bool = False
