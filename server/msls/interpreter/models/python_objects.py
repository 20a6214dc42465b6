"""Python's built-ins that look at or change objects, and the standard library's decorators."""

from __future__ import annotations

from functools import partial

from msls.interpreter import attributes, containers
from msls.interpreter.definitions import lineage_of
from msls.interpreter.machine import Machine
from msls.interpreter.models import model
from msls.knowledge.api import CELL
from msls.knowledge.libraries import EMPTY_BASES, TRANSPARENT_DECORATORS
from msls.values.arguments import Call, Native
from msls.values.base import UNKNOWN, Mark, Value
from msls.values.objects import (
    OPEN,
    Bound,
    Class,
    Descriptor,
    DictValue,
    External,
    Function,
    Instance,
    ListValue,
    Super,
)
from msls.values.plain import (
    NONE,
    TRUE,
    Const,
    Role,
    Scalar,
    Tensor,
    TupleValue,
    as_str,
    is_none,
    marked,
    scalar_kind,
)

_SIZED = {"collections.abc.Iterable", "collections.abc.Sized", "typing.Iterable"}
_SEQUENCE = {"collections.abc.Sequence", "typing.Sequence", *_SIZED}
_NUMBER = {"numbers.Number", "numbers.Real"}
_CLASSES_OF = {
    "int": {"builtins.int", "numbers.Integral", *_NUMBER},
    "bool": {"builtins.bool", "builtins.int", "numbers.Integral", *_NUMBER},
    "float": {"builtins.float", *_NUMBER},
    "str": {"builtins.str", *_SEQUENCE},
    "tuple": {"builtins.tuple", "typing.Tuple", *_SEQUENCE},
    "list": {"builtins.list", "typing.List", *_SEQUENCE},
    "NoneType": set(),
    Role.DATA: {"mindspore.Tensor", *_SIZED},
    Role.PARAMETER: {"mindspore.Tensor", "mindspore.Parameter", *_SIZED},
    Role.NUMPY: {"numpy.ndarray", *_SIZED},
}
_TELLING_CLASSES = {"builtins.dict", CELL}.union(*_CLASSES_OF.values())


def _kind_of(value: Value) -> str | Role | None:
    if isinstance(value, (TupleValue, ListValue)):
        return "list" if isinstance(value, ListValue) else "tuple"
    if isinstance(value, Tensor):
        return value.role if value.role in _CLASSES_OF else None
    return "NoneType" if is_none(value) else scalar_kind(value)


def _is_instance(machine: Machine, value: Value, kind: Value) -> bool | None:
    if isinstance(kind, TupleValue):
        outcomes = {_is_instance(machine, value, each) for each in kind.items or [UNKNOWN]}
        return True if True in outcomes else None if None in outcomes else False
    if isinstance(value, Instance):
        return _derives(machine, value.lineage, kind)
    if isinstance(value, DictValue):
        return True if isinstance(kind, External) and kind.name == "builtins.dict" else None
    if isinstance(value, (Class, Function)) or (
        isinstance(value, External) and machine.api.symbol(value.name)
    ):
        return (
            False
            if isinstance(kind, External) and kind.name in _TELLING_CLASSES - _SEQUENCE
            else None
        )
    own = _kind_of(value)
    if own is not None and isinstance(kind, External) and kind.name in _TELLING_CLASSES:
        return kind.name in _CLASSES_OF[own]
    return False if own is not None and isinstance(kind, Class) else None


def _derives(machine: Machine, lineage: tuple[Value, ...], kind: Value) -> bool | None:
    foreign = [base.name for base in lineage if isinstance(base, External)]
    if kind in lineage or (isinstance(kind, External) and kind.name in foreign):
        return True
    if UNKNOWN in lineage or not all(n in EMPTY_BASES or machine.api.symbol(n) for n in foreign):
        return None
    if isinstance(kind, External):
        symbol = machine.api.symbol(kind.name)
        is_concrete = kind.name in _TELLING_CLASSES - _SEQUENCE or (
            symbol and symbol.kind == "cell"
        )
        return False if is_concrete else None
    return False if isinstance(kind, Class) else None


def _verdict(outcome: bool | None) -> Value:
    return Scalar("bool") if outcome is None else Const(outcome)


@model("builtins.isinstance")
def _isinstance(machine: Machine, call: Call) -> Value:
    value = call.get(0) or UNKNOWN
    verdict = _verdict(_is_instance(machine, value, call.get(1) or UNKNOWN))
    # Behind a test for a class that is not known, it has that class's API, not MindSpore's.
    return marked(verdict, Mark.RELEASE) if isinstance(value, (Tensor, External)) else verdict


@model("builtins.issubclass")
def _issubclass(machine: Machine, call: Call) -> Value:
    lineage = lineage_of(machine, call.get(0) or UNKNOWN)
    return _verdict(_derives(machine, lineage, call.get(1) or UNKNOWN))


@model("builtins.type")
def _type(_: Machine, call: Call) -> Value:
    value = call.get(0) if len(call.values) == 1 else None
    if isinstance(value, Instance):
        return value.lineage[0]
    kind = _kind_of(value or UNKNOWN)
    return External(f"builtins.{kind}") if isinstance(kind, str) else UNKNOWN


@model("builtins.callable")
def _callable(_: Machine, call: Call) -> Value:
    value = call.get(0) or UNKNOWN
    if isinstance(value, (Function, Class, Bound, Native)):
        return TRUE
    return _verdict(False if _kind_of(value) else None)


def _has_attribute(machine: Machine, owner: Value | None, name: str | None) -> bool | None:
    if not isinstance(owner, Instance) or name is None:
        return None
    if name in owner.slots or attributes.class_attribute(machine, owner.lineage, name):
        return True
    is_closed = OPEN not in owner.slots and attributes.is_fully_known(owner.lineage)
    is_dynamic = attributes.class_attribute(machine, owner.lineage, "__getattr__")
    return False if is_closed and not is_dynamic and not machine.context.alone else None


@model("builtins.hasattr")
def _hasattr(machine: Machine, call: Call) -> Value:
    owner = call.get(0)
    outcome = _verdict(_has_attribute(machine, owner, as_str(call.get(1))))
    is_foreign = isinstance(owner, Instance) and not attributes.is_fully_known(owner.lineage)
    asks_the_release = is_foreign or isinstance(owner, (External, Tensor))
    return outcome.with_marks(Mark.RELEASE if asks_the_release else 0)


@model("builtins.getattr")
def _getattr(machine: Machine, call: Call) -> Value:
    owner, name, default = call.get(0) or UNKNOWN, as_str(call.get(1)), call.get(2)
    present = _has_attribute(machine, owner, name) if default is not None else True
    if name is None or present is None:
        return UNKNOWN.with_marks(Mark.RELEASE if isinstance(owner, External) else 0)
    return machine.attribute(owner, name, call.site) if present else default or UNKNOWN


@model("builtins.setattr", "builtins.object.__setattr__")
def _setattr(machine: Machine, call: Call) -> Value:
    owner, name, value = call.get(0) or UNKNOWN, as_str(call.get(1)), call.get(2) or UNKNOWN
    if name is None:
        containers.escape(machine, [owner, value])
    else:
        attributes.write_attribute(machine, owner, name, value, call.site)
    return NONE


@model("builtins.delattr", "builtins.exec", "random.shuffle")
def _opens_its_argument(machine: Machine, call: Call) -> Value:
    return machine.call(UNKNOWN, call)


@model("numpy.random.default_rng", "numpy.random.RandomState")
def _numpy_generator(machine: Machine, call: Call) -> Value:
    return _generator(machine, "numpy.random")


@model("random.Random")
def _python_generator(machine: Machine, call: Call) -> Value:
    return _generator(machine, "random")


def _generator(machine: Machine, module: str) -> Value:
    """It draws as its module does. One that is seeded in compiled code repeats on purpose."""
    return External(module) if machine.context.compilation is None else UNKNOWN


@model("builtins.super")
def _super(machine: Machine, call: Call) -> Value:
    after = call.get(0) or machine.frame.defining_class
    receiver = call.get(1) or machine.frame.receiver
    return Super(after, receiver) if isinstance(after, Class) and receiver else UNKNOWN


for _kind in ("staticmethod", "classmethod", "property"):
    model(f"builtins.{_kind}")(
        partial(lambda kind, _, call: Descriptor(kind, call.get(0) or UNKNOWN), _kind)
    )


@model("functools.cached_property")
def _cached_property(_: Machine, call: Call) -> Value:
    return Descriptor("property", call.get(0) or UNKNOWN)


UNCHANGED = Native(lambda call: call.get(0) or UNKNOWN)


@model(*TRANSPARENT_DECORATORS)
def _transparent(_: Machine, call: Call) -> Value:
    decorated = call.get(0)
    return decorated if isinstance(decorated, (Function, Class, Native)) else UNCHANGED


@model("functools.wraps")
def _wraps(_: Machine, __: Call) -> Value:
    return UNCHANGED


@model("functools.partial")
def _partial(machine: Machine, made: Call) -> Value:
    function, fixed = made.get(0) or UNKNOWN, made.without_first()
    if fixed.more_positional:
        return UNKNOWN

    def run(call: Call) -> Value:
        call = call.with_first(*fixed.positional)
        call.sites = {**fixed.sites, **call.sites}
        call.keywords = {**fixed.keywords, **call.keywords}
        call.more_keywords |= fixed.more_keywords
        return machine.call(function, call)

    return Native(run, held=made.values)
