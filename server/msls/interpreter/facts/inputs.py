"""What the interpreter notices of declared inputs and their dynamic axes."""

from __future__ import annotations

from collections.abc import Mapping

from msls.interpreter.state.inputs import Declaration, InputComment
from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.fact import Fact
from msls.values.signatures import Signature
from msls.values.tensors import Tensor


@record
class InputsDeclared(Fact):
    declaration: Declaration
    function: Signature | None


@record
class InputsGiven(Fact):
    """A call meets a declaration. `specs` has the declared value for each argument's place."""

    declaration: Declaration
    specs: Mapping[int | str, Value]
    call: Call


@record
class PlaceholderComputed(Fact):
    """A placeholder, which has no data, is given to something that computes."""

    site: Site
    placeholder: Tensor


@record
class SizeComparedWithNone(Fact):
    site: Site
    size: Value


@record
class InputCommentRead(Fact):
    comment: InputComment
    construct: Signature
