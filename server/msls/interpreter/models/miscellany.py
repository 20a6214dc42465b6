"""Small models: decorators that change nothing, random generators and `inspect.signature`."""

from __future__ import annotations

from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import model
from msls.interpreter.python.stdlib.reflection import transparent_decorator
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Mark, Value
from msls.values.objects import Bound, DictValue, Entries, External, Instance
from msls.values.plain import Const

model(
    "mindspore.lazy_inline",
    "mindspore.no_inline",
    "mindspore.ops.add_flags",
    "mindspore.ops.composite.add_flags",
    "mindspore._extends.cell_attr_register",
    "mindspore.ops.prim_attr_register",
    "mindspore.ops.primitive.prim_arg_register",
)(transparent_decorator)


@model("numpy.random.default_rng", "numpy.random.RandomState")
def _numpy_generator(machine: MindSporeMachine, call: Call) -> Value:
    return _generator(machine, "numpy.random")


@model("random.Random")
def _python_generator(machine: MindSporeMachine, call: Call) -> Value:
    return _generator(machine, "random")


def _generator(machine: MindSporeMachine, module: str) -> Value:
    """It draws as its module does. One that is seeded in compiled code repeats on purpose."""
    return External(module) if machine.context.compilation is None else UNKNOWN


@model("inspect.signature")
def _signature(machine: MindSporeMachine, call: Call) -> Value:
    """Code that supports several releases asks MindSpore's functions for their parameters."""
    given = call.get(0)
    function = given.function if isinstance(given, Bound) else given
    if not isinstance(function, External):
        return UNKNOWN
    # For a release that was not measured, both of its neighbours must agree.
    name = function.name.removesuffix(".__init__")
    symbols = (table.symbol(name) for table in machine.api.witnesses)
    listings = {tuple(p.name for p in symbol.parameters) if symbol else () for symbol in symbols}
    if len(listings) > 1 or () in listings:
        return UNKNOWN.with_marks(Mark.RELEASE)
    listed = Entries({(each,): (Const(each), UNKNOWN) for each in listings.pop()})
    signature = Instance((External("inspect.Signature"),), call.site)
    signature.slots["parameters"] = DictValue(listed)
    return signature
