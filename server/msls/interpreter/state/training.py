"""Optimizers, the gradients that they are given, and the phase of what they train."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from msls.interpreter.state.cells import TRAINING, cells_within
from msls.interpreter.state.layers import builtin_name, settings_of
from msls.interpreter.state.parameters import Identity, identities_of
from msls.interpreter.state.results import GradientRequest
from msls.knowledge.api.symbols import CELL
from msls.knowledge.training import OPTIMIZER, TORCH_LIKE_OPTIMIZER, TRAIN_STEP
from msls.knowledge.traits import Kind, traits_of
from msls.text.records import record
from msls.values.arguments import Call, Native
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import DictValue, Instance, State, content_of, items_of
from msls.values.plain import FALSE, NONE, Lazy, TupleValue, as_int, as_str, is_none
from msls.values.sequences import elements
from msls.values.tensors import Tensor, as_number

_DIFFERENTIATING = (TRAIN_STEP, "mindspore.ops.GradOperation", "mindspore.nn.ForwardValueAndGrad")


class CellParameters(TupleValue):
    """All that `cell` trains, even where they are not known one by one."""

    cell: Instance


class Rates(TupleValue):
    """A list of `count` learning rates, which may be too long to hold."""

    count: int


class WeightGradients(TupleValue):
    """One for each of the `weights` of `request`, in their order."""

    request: GradientRequest
    weights: list[Identity] | None
    # The calls of a loss scaler that have multiplied and divided them.
    scaled: Site | None = None
    unscaled: Site | None = None


class Clipped(TupleValue):
    """What `call`, of `api`, returns for the sequence `given`."""

    api: str
    call: Call
    given: Value


@record
class Optimised(Value):
    """What an optimizer was made with. `cell` is the network, if it got all that this trains."""

    weights: TupleValue
    cell: Instance | None


OPTIMISED = State(Optimised)
# Of a Cell on which `set_train` was called: a value of another type for each phase. Unlike a bool,
# it makes a loop take a second round once the first has changed it.
PHASE = State(Value)


def is_optimizer(value: Value | None) -> bool:
    return isinstance(value, Instance) and (
        value.is_a(OPTIMIZER) or value.is_a(TORCH_LIKE_OPTIMIZER)
    )


def setting(instance: Value | None, *names: str) -> Value:
    """An argument that a built-in class was made with."""
    settings = (settings_of(instance) if isinstance(instance, Instance) else None) or {}
    return next((settings[name] for name in names if name in settings), UNKNOWN)


def entry(group: Value, key: str) -> Value | None:
    """None if it is surely not there."""
    if not isinstance(group, DictValue):
        return UNKNOWN
    pair = group.content.pairs.get((key,))
    return pair[1] if pair else UNKNOWN if group.content.open else None


def group_dicts(params: Value | None) -> Sequence[DictValue] | None:
    """None unless it is known to be a list of groups."""
    items = items_of(params) or ()
    groups = [item for item in items if isinstance(item, DictValue)]
    return groups if groups and len(groups) == len(items) else None


def optimised_by(optimizer: Value | None) -> list[Identity] | None:
    state = OPTIMISED.of(optimizer) if isinstance(optimizer, Instance) else None
    return identities_of(state.weights) if state else None


def before_clipping(gradients: Value) -> Value:
    while isinstance(gradients, Clipped):
        gradients = gradients.given
    return gradients


def rate_count(rates: Value | None) -> int | None:
    """How many steps a list or a tensor of learning rates lasts."""
    if isinstance(rates, Tensor):
        size = rates.shape[0] if rates.shape and len(rates.shape) == 1 else None
        return size if isinstance(size, int) else None
    content = content_of(rates)
    if isinstance(content, Rates):
        return content.count
    return len(content.items) if content and content.items else None


def networks_trained_by(optimizer: Instance, gradients: Value) -> list[Instance]:
    """For each network, the smallest Cell that holds all of it that is optimised."""
    state, weights = OPTIMISED.of(optimizer), optimised_by(optimizer)
    if weights is None:
        source = before_clipping(gradients)
        wanted = content_of(source.request.weights) if isinstance(source, WeightGradients) else None
        if state and state.cell:
            return [state.cell]
        return [wanted.cell] if isinstance(wanted, CellParameters) else []
    shared: dict[Instance, list[Instance]] = {}
    for owner in dict.fromkeys(each.owner for each in weights if each.owner):
        line = _ancestry(owner)
        shared[line[-1]] = [cell for cell in shared.get(line[-1], line) if cell in line]
    return [line[0] for line in shared.values()]


def _ancestry(cell: Instance) -> list[Instance]:
    line = [cell]
    while line[-1].adoptions and (parent := line[-1].adoptions[0].parent) not in line:
        line.append(parent)
    return line


def phase_of(cell: Instance) -> Value:
    """A constant's origin is the call that set it."""
    return cell.slots.get(TRAINING, FALSE)


def layers_with_phases(network: Instance) -> list[Instance]:
    """Those that compute something else in training, in the order in which they were made."""
    return sorted(filter(_has_phases, cells_within(network)), key=lambda layer: layer.born)


def _has_phases(layer: Instance) -> bool:
    kind, settings = traits_of(builtin_name(layer)).kind, settings_of(layer) or {}
    if kind is Kind.BATCH_NORM:
        follows_phase = is_none(settings.get("use_batch_statistics", NONE))
        return follows_phase and "use_batch_statistics" not in layer.slots
    if kind is not Kind.DROPOUT or not layer.is_a(CELL):
        return False
    rate = settings.get("p", NONE)
    number = as_number(settings.get("keep_prob") if is_none(rate) else rate)
    return number is not None and number != is_none(rate)


class Steps(NamedTuple):
    """At least `least` steps, in `loops`. With `of_batches`, each is a whole pass over data."""

    least: int
    of_batches: bool
    loops: tuple[Site, ...] = ()


def positive(value: Value | None) -> int | None:
    number = as_int(value)
    return number if number is not None and number > 0 else None


def metric_names(metrics: Value) -> list[str] | None:
    """The keys of what `Model.eval` returns."""
    is_set = isinstance(metrics, Lazy) and metrics.kind == "set"
    is_listed = is_set or isinstance(metrics, DictValue)
    items = elements(metrics).items if is_listed else None
    names = [name for item in items or () if (name := as_str(item)) is not None]
    return names if items is not None and len(names) == len(items) else None


def takes_gradients(cell: Instance) -> bool:
    """Whether it may be a training step, and no mere network."""
    parts = [part for each in cells_within(cell) for part in (each, *each.attributes.values())]
    return any(
        isinstance(part, Native)
        or is_optimizer(part)
        or (isinstance(part, Instance) and any(map(part.is_a, _DIFFERENTIATING)))
        for part in parts
    )
