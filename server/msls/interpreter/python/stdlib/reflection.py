"""Python's built-ins that look at or change objects, and the standard library's decorators."""

from __future__ import annotations

from collections.abc import Set
from functools import partial

from msls.interpreter.python import attributes, containers, lost_writes, settings
from msls.interpreter.python.definitions import mro_of
from msls.interpreter.python.machine import Machine
from msls.interpreter.python.registry import model
from msls.values.arguments import Call, Native
from msls.values.base import UNKNOWN, Mark, Unknown, Value
from msls.values.objects import (
    EMPTY_BASES,
    OPEN,
    Bound,
    Class,
    Descriptor,
    DictValue,
    External,
    Function,
    Instance,
    ListValue,
    Mro,
    Scope,
    Super,
    is_fully_known,
)
from msls.values.plain import (
    NONE,
    TRUE,
    Array,
    Const,
    Scalar,
    TupleValue,
    as_str,
    is_none,
    marked,
    scalar_kind,
)
from msls.values.settings import DECLARED, Variable, holds_settings

_SIZED = {"collections.abc.Iterable", "collections.abc.Sized", "typing.Iterable"}
_SEQUENCE = {"collections.abc.Sequence", "typing.Sequence", *_SIZED}
_MAPPING = {"builtins.dict", "collections.abc.Mapping", "typing.Mapping", "typing.Dict"}
_NUMBER = {"numbers.Number", "numbers.Real"}
_CLASSES_OF = {
    "int": {"builtins.int", "numbers.Integral", *_NUMBER},
    "bool": {"builtins.bool", "builtins.int", "numbers.Integral", *_NUMBER},
    "float": {"builtins.float", *_NUMBER},
    "str": {"builtins.str", *_SEQUENCE},
    "tuple": {"builtins.tuple", "typing.Tuple", *_SEQUENCE},
    "list": {"builtins.list", "typing.List", *_SEQUENCE},
    "NoneType": set(),
}
_TYPE = "builtins.type"
_TELLING_CLASSES = {"builtins.dict"}.union(*_CLASSES_OF.values())


def _kind_of(value: Value) -> str | None:
    if isinstance(value, (TupleValue, ListValue)):
        return "list" if isinstance(value, ListValue) else "tuple"
    return "NoneType" if is_none(value) else scalar_kind(value)


def _classes_of(machine: Machine, value: Value) -> Set[str] | None:
    """Of plain data."""
    if isinstance(value, Array):
        own = machine.classes_of(value)
        return own and {*own, *_SIZED}
    return _CLASSES_OF.get(_kind_of(value) or "")


def _is_concrete(machine: Machine, kind: Value) -> bool:
    if not isinstance(kind, External) or kind.name in _SEQUENCE:
        return False
    return kind.name in _TELLING_CLASSES or machine.is_concrete(kind.name)


def _is_class(machine: Machine, value: Value) -> bool | None:
    if isinstance(value, External):
        return machine.is_concrete(value.name) or bool(machine.bases_of(value.name)) or None
    if isinstance(value, (Instance, Function, Array)) or _kind_of(value):
        return False
    return isinstance(value, Class) or None


def _is_instance(machine: Machine, value: Value, kind: Value) -> bool | None:
    if isinstance(kind, TupleValue):
        outcomes = {_is_instance(machine, value, each) for each in kind.items or [UNKNOWN]}
        return True if True in outcomes else None if None in outcomes else False
    if isinstance(value, Instance) and not (DECLARED in value.slots and len(value.mro) > 1):
        return _derives(machine, value.mro, kind)
    if isinstance(value, (DictValue, Instance)):
        return _is_mapping(machine, value, kind)
    if isinstance(kind, External) and kind.name == _TYPE:
        return _is_class(machine, value)
    if isinstance(value, (Class, Function)) or (
        isinstance(value, External) and machine.bases_of(value.name) is not None
    ):
        is_frameworks = isinstance(kind, External) and machine.bases_of(kind.name) is not None
        return False if is_frameworks or _is_concrete(machine, kind) else None
    own = _classes_of(machine, value)
    if own is None:
        return None
    if isinstance(kind, External) and (kind.name in _SEQUENCE or _is_concrete(machine, kind)):
        return kind.name in own
    return False if isinstance(kind, Class) else None


def _is_mapping(machine: Machine, value: DictValue | Instance, kind: Value) -> bool | None:
    """Of a dict, or of an instance of a subclass that holds settings."""
    if isinstance(value, Instance):
        outcome = _derives(machine, value.mro, kind)
        if outcome is not None or not value.is_a("builtins.dict"):
            return outcome
    if isinstance(kind, External) and kind.name in _MAPPING:
        return True
    return False if _is_concrete(machine, kind) else None


def _derives(machine: Machine, mro: Mro, kind: Value) -> bool | None:
    foreign = [base.name for base in mro if isinstance(base, External)]
    if kind in mro or (isinstance(kind, External) and kind.name in foreign):
        return True
    are_known = (name in EMPTY_BASES or machine.bases_of(name) is not None for name in foreign)
    if UNKNOWN in mro or not all(are_known):
        return None
    return False if isinstance(kind, Class) or _is_concrete(machine, kind) else None


def _verdict(outcome: bool | None) -> Value:
    return Scalar("bool") if outcome is None else Const(outcome)


@model("builtins.isinstance")
def _isinstance(machine: Machine, call: Call) -> Value:
    value = call.get(0) or UNKNOWN
    if isinstance(value, Variable):
        value.is_tested = True
    verdict = _verdict(_is_instance(machine, value, call.get(1) or UNKNOWN))
    # Behind a test for a class that is not known, it has that class's API, not the framework's.
    return marked(verdict, Mark.RELEASE) if isinstance(value, (Array, External)) else verdict


@model("builtins.issubclass")
def _issubclass(machine: Machine, call: Call) -> Value:
    mro = mro_of(machine, call.get(0) or UNKNOWN)
    return _verdict(_derives(machine, mro, call.get(1) or UNKNOWN))


@model("inspect.isclass")
def _isclass(machine: Machine, call: Call) -> Value:
    return _verdict(_is_class(machine, call.get(0) or UNKNOWN))


@model("inspect.isfunction")
def _isfunction(machine: Machine, call: Call) -> Value:
    value = call.get(0) or UNKNOWN
    if isinstance(value, Function):
        return TRUE
    return _verdict(None if _is_class(machine, value) is None else False)


@model(_TYPE)
def _type(machine: Machine, call: Call) -> Value:
    value = call.get(0) if len(call.values) == 1 else None
    if isinstance(value, Instance):
        return value.mro[0]
    if isinstance(value, External) and _is_class(machine, value):
        return External(_TYPE)
    kind = _kind_of(value or UNKNOWN)
    return External(f"builtins.{kind}") if kind else UNKNOWN


@model("builtins.callable")
def _callable(machine: Machine, call: Call) -> Value:
    value = call.get(0) or UNKNOWN
    if isinstance(value, (Function, Class, Bound, Native)):
        return TRUE
    return _verdict(None if _classes_of(machine, value) is None else False)


def _has_attribute(machine: Machine, owner: Value | None, name: str | None) -> bool | None:
    if not isinstance(owner, Instance) or name is None:
        return None
    if name in owner.slots or attributes.class_attribute(machine, owner.mro, name):
        return True
    is_closed = OPEN not in owner.slots and is_fully_known(owner.mro)
    if DECLARED in owner.slots:
        is_closed = settings.has_only_known_keys(machine, owner) and not hasattr(dict, name)
    is_dynamic = attributes.class_attribute(machine, owner.mro, "__getattr__")
    return False if is_closed and not is_dynamic and not machine.context.alone else None


@model("builtins.hasattr")
def _hasattr(machine: Machine, call: Call) -> Value:
    owner = call.get(0)
    outcome = _verdict(_has_attribute(machine, owner, as_str(call.get(1))))
    is_foreign = isinstance(owner, Instance) and not is_fully_known(owner.mro)
    asks_the_release = is_foreign or isinstance(owner, (External, Array))
    return outcome.with_marks(Mark.RELEASE if asks_the_release else 0)


@model("builtins.getattr")
def _getattr(machine: Machine, call: Call) -> Value:
    owner, name, default = call.get(0) or UNKNOWN, as_str(call.get(1)), call.get(2)
    present = _has_attribute(machine, owner, name) if default is not None else True
    if name is None and isinstance(owner, Instance) and call.site.is_called:
        # An unknown method may change its receiver.
        return Bound(UNKNOWN, owner)
    if name is None or present is None:
        return UNKNOWN.with_marks(Mark.RELEASE if isinstance(owner, External) else 0)
    return machine.attribute(owner, name, call.site) if present else default or UNKNOWN


@model("builtins.setattr", "builtins.object.__setattr__")
def _setattr(machine: Machine, call: Call) -> Value:
    owner, name, value = call.get(0) or UNKNOWN, as_str(call.get(1)), call.get(2) or UNKNOWN
    if name is None:
        if isinstance(owner, Instance) and holds_settings(owner):
            settings.forget(machine, owner)
        elif isinstance(owner, Unknown):
            lost_writes.note(machine, None, value)
        elif isinstance(owner, (Instance, Scope)):
            lost_writes.forget_alike(machine, owner, value)
        containers.escape(machine, [owner, value])
    else:
        settings.note_entry(machine, owner, call.get(1) or UNKNOWN, value)
        attributes.write_attribute(machine, owner, name, value, call.site)
    return NONE


@model("contextlib.contextmanager")
def _context_manager(_: Machine, call: Call) -> Value:
    """The function is not followed, but it runs only when what it gives is called."""
    return Bound(UNKNOWN, call.get(0) or UNKNOWN)


@model("builtins.globals")
def _globals(machine: Machine, call: Call) -> Value:
    if lost_writes.may_be_written(machine, call.site):
        lost_writes.forget_alike(machine, machine.frame.module, UNKNOWN)
    return UNKNOWN


@model("builtins.exec")
def _exec(machine: Machine, call: Call) -> Value:
    """At the top of a file, it may set any variable, as a script's configurator does."""
    if machine.frame.function is None and len(call.values) == 1:
        lost_writes.forget_alike(machine, machine.frame.module, UNKNOWN)
    return machine.call(UNKNOWN, call)


@model("builtins.delattr", "random.shuffle")
def _opens_its_argument(machine: Machine, call: Call) -> Value:
    return machine.call(UNKNOWN, call)


@model("builtins.super")
def _super(machine: Machine, call: Call) -> Value:
    # The class's name is Unknown where each branch of an undecided test defines it.
    named = call.get(0) or UNKNOWN
    after = machine.frame.defining_class if isinstance(named, Unknown) else named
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


@model(
    "abc.abstractmethod",
    "functools.cache",
    "functools.lru_cache",
    "typing.final",
    "typing.no_type_check",
)
def transparent_decorator(_: Machine, call: Call) -> Value:
    """One, or a factory of them, that leaves a definition's behaviour as it is."""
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
        call = call.replacing(fixed.positional + call.positional, shift=len(fixed.positional))
        call.sites = {**fixed.sites, **call.sites}
        call.keywords = {**fixed.keywords, **call.keywords}
        call.more_keywords |= fixed.more_keywords
        return machine.call(function, call)

    return Native(run, held=made.values)
