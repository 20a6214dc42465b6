"""Calling what lies outside the project: by a model, by a shape function, or not at all."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

from msls.interpreter import calls, containers, models
from msls.interpreter.definitions import lineage_of
from msls.interpreter.facts import BuiltinCalled, CellCreated, PlaceholderComputed, WeightUse
from msls.knowledge.api import CELL, Api
from msls.knowledge.api.corrections import OWN_TO_PARAMETER
from msls.knowledge.api.symbols import PARAMETER
from msls.knowledge.libraries import KEEP_THEIR_ARGUMENTS
from msls.operators import OPERATORS, numbers
from msls.operators.registry import Construction, Operation
from msls.operators.weights import LAYER_WEIGHTS, weight_shapes
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Mark, Unknown, Value
from msls.values.join import join
from msls.values.objects import OPEN, DictValue, External, Instance, ListValue, items_of
from msls.values.plain import NONE, Derivation, DType, Role, Tensor, marked

if TYPE_CHECKING:
    from msls.interpreter.machine import Machine

_CONSTRUCTION = "<construction>"
# Present on a Cell that casts its inputs and weights by itself.
PRECISION = "<precision>"

_SIZE_SETTINGS = frozenset(
    "in_channels out_channels in_features out_features kernel_size num_features num_channels "
    "normalized_shape vocab_size num_embeddings embedding_size embedding_dim".split()
)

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
    if (
        bases := _plain_bases(machine.api, name)
    ) and f"{name}.__init__" not in machine.process.slots:
        return _make(machine, callee, bases, call)
    is_mindspore = name.startswith("mindspore.")
    owner, _, member = name.rpartition(".")
    receiver = call.positional[0] if call.positional else None
    if is_mindspore and member not in ("__call__", "construct"):
        is_method = owner == "mindspore.Tensor" or machine.api.symbol(owner) is not None
        if member == "__init__":
            machine.notice(BuiltinCalled(owner, call.without_first(), receiver))
        elif is_method:
            is_parameter = isinstance(receiver, Tensor) and receiver.role is not Role.DATA
            called = (
                f"{PARAMETER}.{member}" if is_parameter and member in OWN_TO_PARAMETER else name
            )
            machine.notice(BuiltinCalled(called, call.without_first(), receiver))
        elif not _is_class(machine, name):
            machine.notice(BuiltinCalled(name, call))
    if model := machine.models.find(name):
        return model(machine, call)
    if member == "__init__" and isinstance(receiver, Instance):
        return _initialise(machine, owner, receiver, call.without_first())
    if member == "construct" and isinstance(receiver, Instance):
        return apply_builtin(machine, receiver, call.without_first())
    if _is_class(machine, name):
        return calls.instantiate(machine, lineage_of(machine, callee), call)
    if name.startswith("numpy.") and (constant := numbers.folded(member, call)):
        if isinstance(constant, Tensor):
            constant.origin = call.site
        return constant
    if name in OPERATORS:
        return apply_operator(machine, Operation(name, call, {}, machine.notice))
    containers.forget_numbers(call.values)
    if name.partition(".")[0] not in KEEP_THEIR_ARGUMENTS:
        return calls.call_unknown(machine, call)
    if (
        name.startswith("builtins.")
        and isinstance(receiver, (ListValue, DictValue))
        and "." in owner
    ):
        containers.forget_content(machine, receiver)
    return UNKNOWN.with_marks(_marks_passed_on(name, call))


@lru_cache(maxsize=4096)
def _plain_bases(api: Api, name: str) -> tuple[Value, ...] | None:
    """Of a built-in layer or Primitive that has no model of its own."""
    symbol, modelled = api.symbol(name), models.load().functions
    if symbol is None or symbol.kind not in ("cell", "primitive"):
        return None
    is_plain = name not in modelled and f"{name}.__init__" not in modelled
    return tuple(map(External, symbol.bases)) if is_plain else None


def _make(machine: Machine, callee: External, bases: tuple[Value, ...], call: Call) -> Value:
    """A short cut for the commonest call of all. It does what `instantiate` would."""
    instance = Instance((callee, *bases), call.site)
    machine.steps_left -= 2
    with machine.under(machine.context.eager()):
        machine.notice(BuiltinCalled(callee.name, call, instance))
    _initialise(machine, callee.name, instance, call)
    if instance.is_a(CELL):
        machine.notice(CellCreated(instance, call))
    return instance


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
    machine.heap.write(instance, _CONSTRUCTION, Construction(call, machine.api.symbol(base)))


def settings_of(instance: Instance) -> Mapping[str, Value] | None:
    made = construction_of(instance)
    return made.settings if made else None


def construction_of(instance: Value | None) -> Construction | None:
    made = instance.slots.get(_CONSTRUCTION) if isinstance(instance, Instance) else None
    return made if isinstance(made, Construction) else None


def builtin_name(instance: Instance) -> str:
    return next((base.name for base in instance.lineage if isinstance(base, External)), "")


def current_settings(instance: Instance) -> dict[str, Value] | None:
    """The settings, less what may have changed since: by assignment, or with a new weight."""
    given, name = settings_of(instance), builtin_name(instance)
    if given is None:
        return None
    settings = dict(given)
    for key in settings.keys() & instance.slots.keys() - {"bias"}:
        settings[key] = join(settings[key], instance.slots[key])
    initial = (settings.get(key) for key in ("weight_init", "embedding_table"))
    if PRECISION in instance.slots or any(isinstance(v, (Tensor, Unknown)) for v in initial):
        settings["dtype"] = UNKNOWN
    for key in LAYER_WEIGHTS.get(name, ())[:1]:
        weight = instance.slots.get(key)
        if weight is None:
            continue
        settings["dtype"] = DType(weight.dtype) if isinstance(weight, Tensor) else UNKNOWN
        if not isinstance(weight, Tensor) or weight.shape != weight_shapes(name, settings)[key]:
            settings.update(dict.fromkeys(_SIZE_SETTINGS & settings.keys(), UNKNOWN))
    return settings


def apply_builtin(machine: Machine, instance: Instance, call: Call) -> Value:
    """Call a built-in Primitive or layer, or an instance of a subclass of one."""
    name = builtin_name(instance)
    machine.notice(BuiltinCalled(f"{name}.__call__", call, instance))
    settings = current_settings(instance)
    if name in OPERATORS and settings is not None:
        construction = construction_of(instance)
        op = Operation(name, call, settings, machine.notice, instance.origin, construction)
        result = apply_operator(machine, op)
    else:
        result = UNKNOWN.with_marks(_marks_passed_on(name, call))
    if name not in LAYER_WEIGHTS:
        return result
    if machine.weight_uses is not None:
        machine.weight_uses.append(WeightUse(call.site, None))
    return marked(result, Mark.WEIGHT)


def apply_operator(machine: Machine, op: Operation) -> Value:
    call = op.call
    if _short(op.name) not in _IGNORE_THEIR_INPUT_DATA:
        notice_placeholders(machine, call)
    result = OPERATORS[op.name](op)
    given = [item for value in call.values for item in items_of(value) or (value,)]
    inputs = tuple(value for value in given if isinstance(value, Tensor))
    is_layer = op.made is not None and ".nn." in op.name
    site = op.made if op.made and is_layer else call.site
    for output in items_of(result) or (result,):
        if isinstance(output, Tensor) and output.origin is None and output not in inputs:
            output.origin = call.site
            output.derivation = Derivation(op.short_name, site, inputs, op.surprise)
    return marked(result, _marks_passed_on(op.name, call))


def notice_placeholders(machine: Machine, call: Call) -> None:
    for place, value in call.by_place.items():
        if isinstance(value, Tensor) and value.role is Role.PLACEHOLDER:
            machine.notice(PlaceholderComputed(call.sites.get(place, call.site), value))


@lru_cache(maxsize=4096)
def _short(name: str) -> str:
    return name.rpartition(".")[2].lower().replace("_", "")


def _marks_passed_on(name: str, call: Call) -> int:
    marks = call.marks
    if not marks or (short := _short(name)) in _IGNORE_THEIR_INPUT_DATA:
        return marks & Mark.RELEASE
    stops = short in _STOP_GRADIENTS or name.startswith("numpy.")
    return marks & (Mark.RELEASE | Mark.GRAPH_INPUT) if stops else marks
