"""What the interpreter notices of `ops.Custom` and its registrations."""

from __future__ import annotations

from collections.abc import Sequence

from msls.interpreter.facts.context import Returned
from msls.interpreter.state.custom_operators import CustomOperator, RegInfo, Step
from msls.interpreter.state.extensions import Extension
from msls.project.source import Source
from msls.syntax.ascend.pybind import Binding
from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.fact import Fact
from msls.values.objects import Instance
from msls.values.signatures import Signature


@record
class RegistrationExtended(Fact):
    """A method of `CustomRegOp` is called. `earlier` is None if the chain is not fully known."""

    step: Step
    earlier: tuple[Step, ...] | None


@record
class RegistrationNamed(Fact):
    """Seen twice, as a registration names an operator itself and so does the Custom that has it."""

    info: RegInfo
    by: RegInfo | CustomOperator


@record
class CustomCreated(Fact):
    operator: CustomOperator
    owner: Instance


@record
class CustomCalled(Fact):
    operator: CustomOperator
    owner: Instance
    call: Call


@record
class ExtensionRead(Fact):
    """A name is looked up in what `CustomOpBuilder.load` gave. The module keeps what it finds."""

    extension: Extension
    name: str
    site: Site
    is_new_in_graph_mode: bool


@record
class ExtensionCalled(Fact):
    """`source` is the C++ file that binds the function."""

    source: Source
    binding: Binding
    call: Call


@record
class Inferred(Fact):
    """An operator's output shape or dtype, as `role` says, from a function or a constant.

    `call` is None where no real call is seen. `computed` is what a pyfunc really returns.
    """

    role: str
    owner: Instance
    function: Signature | None
    call: Call | None
    returns: Sequence[Returned]
    computed: Value | None = None
