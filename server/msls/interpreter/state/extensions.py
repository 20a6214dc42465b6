"""`ops.CustomOpBuilder`, and the modules that it builds from C++."""

from __future__ import annotations

from collections.abc import Mapping

from msls.project.source import Source
from msls.syntax.ascend.pybind import Binding
from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Value
from msls.values.objects import State


@record
class Builder(Value):
    call: Call


@record
class Extension(Value):
    """Unless it `is_complete`, it may have more `functions`.

    `looked_up` has the names that were read in PyNative, on whichever path.
    """

    builder: Call
    functions: Mapping[str, tuple[Source, Binding]]
    is_complete: bool
    looked_up: set[str]


BUILDER = State(Builder)
EXTENSION = State(Extension)
