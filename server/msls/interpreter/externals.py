"""Calling what lies outside the project: by a model, by a shape function, or not at all."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from msls.interpreter import calls, containers
from msls.interpreter.definitions import lineage_of
from msls.interpreter.facts import BuiltinCalled, PlaceholderComputed, WeightUse
from msls.knowledge.api import DTypeDefault
from msls.knowledge.libraries import KEEP_THEIR_ARGUMENTS
from msls.operators import OPERATORS
from msls.operators.layers import LAYER_WEIGHTS
from msls.operators.registry import Operation
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Mark, Site, Value
from msls.values.constants import from_python, key_of
from msls.values.objects import OPEN, DictValue, Entries, External, Instance, ListValue
from msls.values.plain import NONE, Const, DType, Role, Tensor, as_str, marked

if TYPE_CHECKING:
    from msls.interpreter.machine import Machine

SETTINGS = "<settings>"

# By last name, in lower case and without underscores.
_IGNORE_THEIR_INPUT_DATA = frozenset(
    "shape size rank dtype zeroslike oneslike fulllike randlike randnlike newzeros newones".split()
)
_STOP_GRADIENTS = frozenset(
    "stopgradient detach asnumpy numpy item tolist argmax argmin argsort equal notequal greater "
    "greaterequal less lessequal isfinite isnan onehot".split()
)


def call_external(machine: Machine, callee: External, call: Call) -> Value:
    name = callee.name
    is_mindspore = name.startswith("mindspore.")
    owner, _, member = name.rpartition(".")
    if is_mindspore and member not in ("__call__", "construct"):
        is_method = owner == "mindspore.Tensor" or machine.api.symbol(owner) is not None
        if member == "__init__":
            machine.notice(BuiltinCalled(owner, call.without_first()))
        elif not _is_class(machine, name):
            machine.notice(BuiltinCalled(name, call.without_first() if is_method else call))
    if model := machine.models.find(name):
        return model(machine, call)
    receiver = call.positional[0] if call.positional else None
    if member == "__init__" and isinstance(receiver, Instance):
        return _initialise(machine, owner, receiver, call.without_first())
    if member == "construct" and isinstance(receiver, Instance):
        return apply_builtin(machine, receiver, call.without_first())
    if _is_class(machine, name):
        return calls.instantiate(machine, lineage_of(machine, callee), call)
    if name in OPERATORS:
        return apply_operator(machine, name, call, {})
    if name.partition(".")[0] not in KEEP_THEIR_ARGUMENTS:
        return calls.call_unknown(machine, call)
    if (
        name.startswith("builtins.")
        and isinstance(receiver, (ListValue, DictValue))
        and "." in owner
    ):
        containers.forget_content(machine, receiver)
    return UNKNOWN.with_marks(_marks_passed_on(name, call))


def _is_class(machine: Machine, name: str) -> bool:
    symbol = machine.api.symbol(name)
    if symbol is not None and symbol.kind in ("cell", "primitive"):
        return True
    return f"{name}.__init__" in machine.models.functions and name not in machine.models.functions


def _initialise(machine: Machine, base: str, instance: Instance, call: Call) -> Value:
    symbol = machine.api.symbol(base)
    if symbol is None or symbol.kind not in ("cell", "primitive"):
        calls.call_unknown(machine, call)
        machine.heap.write(instance, OPEN, NONE)
        return NONE
    keep_settings(machine, base, instance, call)
    if symbol.bases:
        machine.heap.write(instance, OPEN, NONE)
    return NONE


def keep_settings(machine: Machine, base: str, instance: Instance, call: Call) -> None:
    """Remember a built-in class's constructor arguments by name, with MindSpore's defaults."""
    symbol = machine.api.symbol(base)
    settings = dict(call.keywords)
    for position, parameter in enumerate(symbol.parameters if symbol else ()):
        given = call.get(position if parameter.positional else None, parameter.name)
        settings[parameter.name] = given or _default(parameter.default)
    keyed = ((Const(name), value) for name, value in settings.items())
    entries = Entries({key_of(name): (name, value) for name, value in keyed})
    machine.heap.write(instance, SETTINGS, entries)


def _default(default: object) -> Value:
    return DType(default.name) if isinstance(default, DTypeDefault) else from_python(default)


def settings_of(instance: Instance) -> dict[str, Value] | None:
    entries = instance.slots.get(SETTINGS)
    if not isinstance(entries, Entries):
        return None
    return {as_str(name) or "": value for name, value in entries.pairs.values()}


def apply_builtin(machine: Machine, instance: Instance, call: Call) -> Value:
    """Call a built-in Primitive or layer, or an instance of a subclass of one."""
    name = next((base.name for base in instance.lineage if isinstance(base, External)), "")
    machine.notice(BuiltinCalled(f"{name}.__call__", call))
    settings = settings_of(instance)
    if name in OPERATORS and settings is not None:
        result = apply_operator(machine, name, call, settings, instance.origin)
    else:
        result = UNKNOWN.with_marks(_marks_passed_on(name, call))
    if name not in LAYER_WEIGHTS:
        return result
    if machine.weight_uses is not None:
        machine.weight_uses.append(WeightUse(call.site, None))
    return marked(result, Mark.WEIGHT)


def apply_operator(
    machine: Machine, name: str, call: Call, settings: Mapping[str, Value], made: Site | None = None
) -> Value:
    marks = _marks_passed_on(name, call)
    if _short(name) not in _IGNORE_THEIR_INPUT_DATA:
        notice_placeholders(machine, call)
    result = OPERATORS[name](Operation(name, call, settings, machine.notice, made))
    if isinstance(result, Tensor) and result.origin is None and result not in call.values:
        result.origin = call.site
    return marked(result, marks)


def notice_placeholders(machine: Machine, call: Call) -> None:
    for place, value in call.by_place.items():
        if isinstance(value, Tensor) and value.role is Role.PLACEHOLDER:
            machine.notice(PlaceholderComputed(call.sites.get(place, call.site), value))


def _short(name: str) -> str:
    return name.rpartition(".")[2].lower().replace("_", "")


def _marks_passed_on(name: str, call: Call) -> int:
    marks = call.marks
    if not marks or (short := _short(name)) in _IGNORE_THEIR_INPUT_DATA:
        return marks & Mark.RELEASE
    stops = short in _STOP_GRADIENTS or name.startswith("numpy.")
    return marks & (Mark.RELEASE | Mark.GRAPH_INPUT) if stops else marks
