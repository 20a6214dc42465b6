"""Parameters by identity, and the names that MindSpore has given them.

A Cell renames all Parameters of a child when it is given one. Doing that here would make like
blocks unlike, so each Cell only notes its `adoptions`, and names are worked out when asked for.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from msls.interpreter.state.cells import (
    CASTS,
    TRAINING,
    is_initialised_unseen,
    is_parameter,
    named_children,
)
from msls.interpreter.state.layers import builtin_name, settings_of
from msls.knowledge.api.symbols import CELL
from msls.operators.layer_parameters import layer_parameters
from msls.operators.registry import dtype_of
from msls.values.base import UNKNOWN, Mark, Unknown, Value
from msls.values.constants import truth_of
from msls.values.dimensions import Shape
from msls.values.objects import (
    CONTENT,
    OPEN,
    Adoption,
    Class,
    DictValue,
    External,
    Instance,
    Object,
    State,
    clock,
    is_fully_known,
    items_of,
)
from msls.values.plain import FALSE, NONE, TRUE, TupleValue, is_none
from msls.values.tensors import Role, Tensor

REQUIRES_GRAD = State(Value)
# The attributes under which built-in wrappers hold their arguments. They rename nothing.
_WRAPPED = {
    "mindspore.nn.WithLossCell": {"_backbone": "backbone", "_loss_fn": "loss_fn"},
    "mindspore.nn.WithEvalCell": {"_network": "network", "_loss_fn": "loss_fn"},
    "mindspore.nn.TrainOneStepCell": {"network": "network"},
    "mindspore.nn.TrainOneStepWithLossScaleCell": {"network": "network"},
}
_MAX_DEPTH = 48


class Naming(Value):
    """A name, and when it was given. None is one that is not known."""

    def __init__(self, name: str | None, time: int) -> None:
        self.name = name
        self.time = time


NAMING = State(Naming)


class ParameterTuple(TupleValue):
    """Unlike a plain tuple, it registers its items with the Cell that holds it."""


class Identity(Object):
    """What can change of one Parameter. A copy of `tensor` has it too, but is not that Parameter.

    `is_anonymous` until a Cell names it after an attribute. `owner` is the last Cell to get it.
    """

    def __init__(self, tensor: Tensor, naming: Naming, requires_grad: Value) -> None:
        super().__init__(tensor.origin)
        self.tensor = tensor
        self.slots = {NAMING: naming, REQUIRES_GRAD: requires_grad}
        self.is_anonymous = False
        self.is_certain = True
        self.owner: Instance | None = None
        self.since = 0
        self.number = next(clock)
        tensor.identity = self

    @property
    def requires_grad(self) -> bool | None:
        has_escaped = self.owner is not None and self.owner.slots.get(OPEN) is UNKNOWN
        return None if has_escaped else truth_of(self.slots[REQUIRES_GRAD])


class Parameter(NamedTuple):
    """`tensor` is the same object each time. `path` is where the Cell holds it.

    `name` is what checkpoints and optimizers go by. It is None where it is not known.
    """

    tensor: Tensor
    path: str | None
    name: str | None
    requires_grad: bool | None

    @property
    def shape(self) -> Shape:
        return self.tensor.shape

    @property
    def dtype(self) -> str | None:
        return self.tensor.dtype


class Parameters(NamedTuple):
    """In the order of `get_parameters()`. Unless it `is_complete`, there may be more anywhere."""

    items: tuple[Parameter, ...]
    is_complete: bool


def parameters_of(cell: Instance, recurse: bool = True) -> Parameters:
    census = _Census(cell)
    held = census.listing(cell) if recurse else census.own(cell)
    is_complete, names = census.is_complete, census.names()
    items = (
        Parameter(identity.tensor, path, names[identity].name, identity.requires_grad)
        for identity, (path, _) in held.items()
    )
    return Parameters(tuple(items), is_complete)


def identity_of(value: Value | None) -> Identity | None:
    identity = value.identity if isinstance(value, Tensor) else None
    return identity if isinstance(identity, Identity) and identity.tensor is value else None


def identities_of(value: Value | None) -> list[Identity] | None:
    """Of a list or a tuple, if each of its items is a known Parameter."""
    items = items_of(value)
    found = [identity for item in items or () if (identity := identity_of(item))]
    return found if items is not None and len(found) == len(items) else None


def name_of(identity: Identity) -> str | None:
    naming = _naming_of(identity)
    if identity.owner is not None:
        census = _Census(identity.owner)
        census.listing(identity.owner)
        naming = census.names().get(identity, Naming(None, 0))
    return naming.name


def held_by(cell: Instance, tensor: Tensor) -> Identity | None:
    """A Cell that was copied has Parameters of its own, which begin like the original's."""
    identity = tensor.identity
    if not isinstance(identity, Identity):
        return None
    if identity.tensor is not tensor:
        twin = identity.copied(tensor=tensor, slots=dict(identity.slots), born=cell.born)
        twin.owner, twin.number, tensor.identity = cell, next(clock), twin
        return twin
    return identity


def built_in_parameters(layer: Instance) -> dict[str, Identity] | None:
    """Those that a built-in layer makes for itself, by path. They are made on first use."""
    made = layer.made_later
    if made is not None and made[0] is layer:
        known = made[1]
    elif made is not None:
        known = {path: tensor.copied() for path, tensor in made[1].items()}
    elif (fresh := _make_parameters(layer)) is not None:
        known = fresh
    else:
        return None
    layer.made_later = layer, known
    return {path: own for path, tensor in known.items() if (own := held_by(layer, tensor))}


def _make_parameters(layer: Instance) -> dict[str, Tensor] | None:
    settings = settings_of(layer)
    described = None if settings is None else layer_parameters(builtin_name(layer), settings)
    if settings is None or described is None:
        return None
    given = settings.get("dtype", NONE)
    dtype = "float32" if is_none(given) else dtype_of(given)
    initial = (value for name, value in settings.items() if name.endswith(("_init", "_table")))
    if CASTS in layer.slots or any(isinstance(value, (Tensor, Unknown)) for value in initial):
        dtype = None
    made = {}
    for path, shape, learns, first_name, own_dtype in described:
        tensor = made[path] = Tensor(shape, own_dtype or dtype, layer.origin, Role.PARAMETER)
        tensor.marks = 0 if learns is False else Mark.WEIGHT
        flag = UNKNOWN if learns is None else TRUE if learns else FALSE
        identity = Identity(tensor, Naming(first_name or path, 0), flag)
        identity.born, identity.owner = layer.born, layer
    return made


def children_of(cell: Instance) -> list[tuple[str, Instance]]:
    """With the Cells that a built-in wrapper was given."""
    wrapped = _wrapped_by(cell).items()
    return [*((n, c) for n, c in wrapped if isinstance(c, Instance)), *named_children(cell)]


def _wrapped_by(cell: Instance) -> dict[str, Value]:
    names = _WRAPPED.get(builtin_name(cell))
    settings = (settings_of(cell) if names else None) or {}
    return {path: settings.get(name, UNKNOWN) for path, name in (names or {}).items()}


def has_unseen_parts(cell: Instance) -> bool:
    """Whether it may hold a Cell or a Parameter that is not known."""
    slots, content = cell.slots, cell.slots.get(CONTENT)
    held = [value for name, value in cell.attributes.items() if name != TRAINING]
    held += _wrapped_by(cell).values()
    if isinstance(content, DictValue) and not content.content.open:
        held += [item for _, item in content.content.pairs.values()]
    elif content is not None:
        items = items_of(content)
        held += (UNKNOWN,) if items is None else items
    is_own = isinstance(cell.mro[0], Class) and builtin_name(cell) == CELL
    return (
        (is_own and slots.get(OPEN) is NONE)
        or (is_own and is_initialised_unseen(cell))
        or any(not isinstance(base, (Class, External)) for base in cell.mro)
        or any(isinstance(value, Unknown) or _may_be_a_cell(value) for value in held)
        or any(isinstance(v, Tensor) and v.role is Role.ANY_TENSOR for v in held)
    )


def _may_be_a_cell(value: Value) -> bool:
    """An object of the project's own class, whose base is not known."""
    if type(value) is not Instance or not isinstance(value.mro[0], Class):
        return False
    return not value.is_a(CELL) and not is_fully_known(value.mro)


def _is_plain_layer(cell: Instance) -> bool:
    """Most Cells are built-in layers that hold nothing but their own weights."""
    own = cell.mro[0]
    if type(own) is not External or own.name == CELL or own.name in _WRAPPED:
        return False
    return CONTENT not in cell.slots and cell.attributes.keys() <= {TRAINING}


def _naming_of(identity: Identity) -> Naming:
    return NAMING.of(identity) or Naming(None, next(clock))


# For each Parameter: its path, and since when it has been there.
_Listing = dict[Identity, tuple["str | None", int]]


class _Census:
    """One look at the Cells below `root`, and at those above that may have renamed them."""

    def __init__(self, root: Instance) -> None:
        self._listings: dict[Instance, _Listing] = {}
        self._unnoted: list[tuple[Instance, Adoption]] = []
        self.is_complete = root.is_a(CELL)

    def own(self, cell: Instance) -> _Listing:
        found: _Listing = {}
        self._listings.setdefault(cell, found)
        if has_unseen_parts(cell):
            self.is_complete = False
        if builtin_name(cell) != CELL and CONTENT not in cell.slots:
            self._add_built_in(found, cell)
        for name, value in cell.attributes.items():
            if not isinstance(value, ParameterTuple):
                self._add(found, cell, name, value)
                continue
            self.is_complete &= value.items is not None and all(map(is_parameter, value.items))
            for item in value.items or ():
                self._add(found, cell, None, item)
        return found

    def _add_built_in(self, found: _Listing, layer: Instance) -> None:
        built_in = built_in_parameters(layer)
        self.is_complete &= built_in is not None
        for path, identity in (built_in or {}).items():
            self._add(found, layer, path, layer.slots.get(path, identity.tensor))

    def _add(self, found: _Listing, cell: Instance, path: str | None, value: Value) -> None:
        if not is_parameter(value) or not isinstance(value, Tensor):
            return
        identity = held_by(cell, value)
        if identity is None or not identity.is_certain:
            self.is_complete = False
        elif identity not in found:
            if path is None and identity.owner is cell:
                path = _naming_of(identity).name
            found[identity] = path, identity.since

    def listing(self, cell: Instance, depth: int = 0) -> _Listing:
        if cell in self._listings:
            return self._listings[cell]
        if _is_plain_layer(cell):
            found = self._listings[cell] = {}
            self._add_built_in(found, cell)
            return found
        found = self.own(cell)
        self.is_complete &= depth < _MAX_DEPTH
        for key, child in children_of(cell) if depth < _MAX_DEPTH else ():
            adoption = self._adoption(cell, key, child)
            if not adoption.is_certain:
                self.is_complete = False
                continue
            for identity, (path, since) in list(self.listing(child, depth + 1).items()):
                if identity not in found:
                    found[identity] = path and f"{key}.{path}", max(since, adoption.time)
        return found

    def _adoption(self, cell: Instance, key: str, child: Instance) -> Adoption:
        noted = [adoption for adoption in child.adoptions if adoption.parent is cell]
        if noted or key in _wrapped_by(cell):
            exact = [adoption for adoption in noted if adoption.key == key] or noted
            return exact[-1] if exact else Adoption(cell, key, 0, renames=False)
        # It was put there in a way that is not followed, such as `+=`.
        time = max([cell.born, child.born, *(adoption.time for adoption in child.adoptions)])
        self._unnoted.append((child, Adoption(cell, key, time + 1, renames=None)))
        return self._unnoted[-1][1]

    def names(self) -> dict[Identity, Naming]:
        below = set(self._listings)
        names = {each: _naming_of(each) for held in self._listings.values() for each in held}
        events = [*self._adoptions(), *self._unnoted]
        for child, adoption in sorted(events, key=lambda event: event[1].time):
            if adoption.renames is False:
                continue
            prefix = self._prefix(adoption, names, below)
            for identity, (path, since) in self.listing(child).items():
                if since < adoption.time > names.setdefault(identity, _naming_of(identity)).time:
                    name = None if prefix is None or path is None else prefix + path
                    names[identity] = Naming(name, adoption.time)
        return names

    def _adoptions(self) -> Iterator[tuple[Instance, Adoption]]:
        pending = list(self._listings)
        seen = set(pending)
        while pending:
            cell = pending.pop()
            for adoption in cell.adoptions:
                yield cell, adoption
                if adoption.parent not in seen:
                    seen.add(adoption.parent)
                    pending.append(adoption.parent)

    def _prefix(
        self, adoption: Adoption, names: dict[Identity, Naming], below: set[Instance]
    ) -> str | None:
        if adoption.renames is None or (adoption.is_optional and adoption.parent not in below):
            return None
        if adoption.is_appended:
            # A container gives a newcomer the prefix of the first Parameter that it has.
            for identity, (path, since) in self.listing(adoption.parent).items():
                if since < adoption.time:
                    name = names.get(identity, _naming_of(identity)).name
                    if not name or not path or not name.endswith(path):
                        return None
                    return f"{name.removesuffix(path)}{adoption.key}."
        return f"{adoption.key}."
