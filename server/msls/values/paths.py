"""A `pathlib.Path`, as an instance that holds its string."""

from __future__ import annotations

from msls.values.base import Value
from msls.values.objects import Instance, State
from msls.values.plain import Const

PATH = "pathlib.Path"
PATH_TEXT = State(Const)


def as_text(value: Value) -> Value:
    """A Path as its string; anything else as it is."""
    return (PATH_TEXT.of(value) if isinstance(value, Instance) else None) or value
