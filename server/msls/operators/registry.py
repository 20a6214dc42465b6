"""How a shape function is registered and what it is given."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

from msls.knowledge.api.symbols import DTypeDefault, Symbol, overload_of
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.dtypes import DTYPE_NAMES
from msls.knowledge.effects import Behaviour
from msls.knowledge.release import GUESSED, Version
from msls.knowledge.traits import Kind, Library, traits_of
from msls.knowledge.traits.record import canonical
from msls.operators.facts import (
    AxesDiffer,
    AxisMissing,
    DTypeRefused,
    Fault,
    FixedMeetsDynamic,
    Meeting,
    NotAnInteger,
    RankRefused,
    Refused,
    SizeRefused,
    Use,
)
from msls.text.language import Text
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.constants import from_python
from msls.values.dimensions import Dim, Polynomial, Shape, surely_differ
from msls.values.fact import Fact
from msls.values.objects import External, Object, items_of
from msls.values.plain import Const, DType, as_dim, as_int, as_str, is_none, scalar_kind
from msls.values.tensors import Role, Tensor

_PYTHON_TYPES = {"builtins.float": "float64", "builtins.int": "int64", "builtins.bool": "bool"}

_ENTRIES = Text(
    "`{operator}` needs `{name}` of length {needed} for an input of shape {x}, but gets {count}",
    "输入形状为 {x} 时，`{operator}` 要求 `{name}` 的长度为 {needed}，却得到 {count}",
)
_INDIVISIBLE = Text(
    "`{operator}` needs a multiple of {parts} on axis {axis} of {x}, which has {size}",
    "`{operator}` 要求 {x} 的第 {axis} 轴是 {parts} 的倍数，但它的大小是 {size}",
)

_NEGATIVE = Text("`{operator}` cannot take the size {size}", "`{operator}` 不接受尺寸 {size}")
_EMPTY = Text(
    "`{operator}` needs elements, but {x} has none", "`{operator}` 需要非空的输入，但 {x} 没有元素"
)

Derived = TypeVar("Derived")


class Settings(dict[str, Value]):
    """The constructor arguments of a Primitive or a layer, by name. They never change."""

    def __init__(self, values: Mapping[str, Value]) -> None:
        super().__init__(values)
        # What `Operation.once` has worked out from them.
        self.derived: dict[object, Any] = {}


NO_SETTINGS = Settings({})


class Construction(Value):
    """The call that made a built-in Primitive or layer, whose class is `symbol`."""

    def __init__(self, call: Call, symbol: Symbol | None) -> None:
        self.call = call
        self._symbol = symbol
        self.held = tuple([value for value in call.values if isinstance(value, Object)])
        self._settings: Settings | None = None
        self._untyped: Settings | None = None
        # The looks of inputs in which its contract found no fault.
        self.accepted: set[Hashable] = set()

    @property
    def settings(self) -> Settings:
        """With MindSpore's defaults. Many layers are never asked."""
        if self._settings is None:
            call, overloads = self.call, self._symbol.overloads if self._symbol else ()
            defaults = _defaults(overloads[0].written) if overloads else {}
            self._settings = settings = Settings(defaults)
            settings.update(zip(self._positions, call.positional))
            for name in () if call.is_complete else defaults:
                settings[name] = call.get(self._positions.get(name), name) or defaults[name]
            settings.update(call.keywords)
        return self._settings

    @property
    def settings_of_any_dtype(self) -> Settings:
        if self._untyped is None:
            self._untyped = Settings(self.settings)
            self._untyped["dtype"] = UNKNOWN
        return self._untyped

    @property
    def _positions(self) -> Mapping[str, int]:
        return self._symbol.positions if self._symbol else {}

    def site_of(self, name: str) -> Site | None:
        return self.call.site_of(self._positions.get(name), name)

    def leaves_out(self, name: str) -> bool:
        return self.call.get(self._positions.get(name), name) is None


@cache
def _defaults(written: tuple[str, ...]) -> dict[str, Value]:
    return {
        name: DType(default.name) if isinstance(default, DTypeDefault) else from_python(default)
        for name, _, default, _ in overload_of(written).parameters
    }


class Operation:
    """One use of an operator. A method's receiver is argument 0.

    The constructor arguments of a Primitive or a layer are its `settings`. They are found by
    name, like keywords, so one function serves `ops.concat(x, axis)` and `ops.Concat(axis)(x)`.
    """

    release = GUESSED

    def __init__(
        self,
        name: str,
        call: Call,
        settings: Settings,
        emit: Callable[[Fact], None],
        made: Site | None = None,
        construction: Construction | None = None,
    ) -> None:
        self.name = name
        self.traits = traits_of(name)
        self.call = call
        self.settings = settings
        self.emit = emit
        self.made = made
        self.construction = construction
        self.surprise: Text | None = None

    @property
    def by_mint(self) -> bool:
        return self.traits.library is Library.MINT

    @property
    def by_numpy(self) -> bool:
        return self.traits.library is Library.NUMPY

    @property
    def is_like_numpy(self) -> bool:
        return self.traits.library in (Library.NUMPY, Library.MINDSPORE_NUMPY)

    def by_release(self, change: Version, before: Derived, since: Derived) -> Derived | None:
        """What holds on the user's release. None if that is a guess, or may be on either side."""
        sides = {version >= change for version in self.release.neighbours}
        return (
            None if self.release.guessed or len(sides) > 1 else since if True in sides else before
        )

    def refuse(
        self,
        fault: Fault,
        message: Text,
        behaviour: Behaviour = ALWAYS_RAISES,
        only_on_cpu: bool = False,
        **fields: object,
    ) -> None:
        """`message` may also name the `{operator}`. A tensor in `fields` reads as its shape."""
        self.emit(Refused(self, fault, message, fields, behaviour, only_on_cpu))

    def once(self, derive: Callable[[Operation], Derived]) -> Derived:
        """What depends only on a layer's settings is worked out on its first call."""
        if self.settings is NO_SETTINGS:
            return derive(self)
        known = self.settings.derived
        if derive not in known:
            known[derive] = derive(self)
        result: Derived = known[derive]
        return result

    def get(self, position: int | None, *names: str) -> Value | None:
        """An argument or a setting; None if left out or given as None."""
        call = self.call
        if position is not None and position < len(call.positional):
            value: Value | None = call.positional[position]
        elif self.settings.keys().isdisjoint(names) or call.place(None, *names):
            value = call.get(position, *names)
        else:
            return self.setting(*names)
        return None if is_none(value) else value

    def setting(self, *names: str) -> Value | None:
        for name in names:
            if (value := self.settings.get(name)) is not None:
                return None if is_none(value) else value
        return None

    def axis(
        self, position: int | None, x: Tensor, default: int | None, added: int = 0
    ) -> int | None:
        """The axis argument, counted from 0. The result has `added` more axes than `x`."""
        return self.checked_axis(self.get(position, "axis", "dim") or Const(default), x, added)

    def checked_axis(self, value: Value | None, x: Tensor, added: int = 0) -> int | None:
        if x.shape is None:
            return None
        number, axis = as_int(value), axis_of(value, len(x.shape) + added)
        # A tensor without axes accepts 0 and -1 in some operators.
        if number is not None and axis is None and (x.shape or added):
            self.emit(AxisMissing(self, x, number))
        return axis

    def require_rank(self, x: Tensor, *ranks: int) -> Shape:
        """The shape of `x`, with unknown sizes where only this says what its rank is."""
        if x.shape is None:
            return x.sizes_at_rank(ranks[0]) if len(ranks) == 1 else None
        if len(x.shape) in ranks:
            return x.shape
        self.emit(RankRefused(self, x, ranks))
        return None

    def require_size(self, x: Tensor, axis: int, name: str = "") -> None:
        """This axis must equal a setting: by default, that for the width of the layer's input."""
        name = name or self.traits.takes
        self.require_equal(x, axis, as_int(self.settings.get(name)), name)

    def require_equal(self, x: Tensor, axis: int, needed: int | None, setting: str | None) -> None:
        has_axis = x.shape is not None and -len(x.shape) <= axis < len(x.shape)
        size = x.shape[axis] if x.shape and has_axis else x.last if axis == -1 else None
        if needed is not None and size is not None and size != needed:
            self.emit(SizeRefused(self, x, axis, size, needed, setting))

    def require_entries(self, name: str, given: Value | None, x: Tensor, *counts: int) -> bool:
        """False if the argument `name` is a sequence of another length than one of `counts`."""
        items = items_of(given)
        if items is None or len(items) in counts:
            return True
        needed = Text(*(word.join(map(str, counts)) for word in (" or ", " 或 ")))
        self.refuse(Fault.ENTRIES, _ENTRIES, name=name, needed=needed, x=x, count=len(items))
        return False

    def require_from(self, least: int, sizes: tuple[Value, ...] | None) -> None:
        for size in sizes or ():
            if (as_int(size) or 0) < least:
                self.refuse(Fault.SIZE, _NEGATIVE, size=size)
                return

    def require_elements(self) -> None:
        x = self.tensor()
        if x.shape and 0 in x.shape:
            self.refuse(Fault.SIZE, _EMPTY, only_on_cpu=True, x=x)

    def require_divisible(self, x: Tensor, axis: int, parts: Dim) -> None:
        size = x.shape[axis] if x.shape else None
        if isinstance(size, int) and isinstance(parts, int) and parts > 0 and size % parts:
            self.refuse(Fault.SPLIT, _INDIVISIBLE, axis=axis, x=x, size=size, parts=parts)

    def require_dtype(self, x: Tensor, use: Use, *dtypes: str | None) -> None:
        """The first of `dtypes` is the one to suggest."""
        if x.dtype is not None and None not in dtypes and x.dtype not in dtypes:
            self.emit(DTypeRefused(self, x, use, dtypes[0] or ""))

    def layer_dtype(self, x: Tensor) -> str | None:
        """That of the output of a layer whose input must have the dtype of its weights."""
        dtype = self.dtype(None, "float32")
        self.require_dtype(x, Use.LAYER_INPUT, dtype)
        return dtype if x.dtype in (None, dtype) else None

    def tensor(self, position: int = 0, *names: str) -> Tensor:
        given = self.call.positional
        if position < len(given):
            value: Value | None = given[position]
        else:
            value = self.get(position, *(names or ("input", "x", "input_x", "a")))
        return value if isinstance(value, Tensor) else self.unknown_tensor()

    def unknown_tensor(self) -> Tensor:
        return Tensor(None, None, role=Role.NUMPY if self.by_numpy else Role.DATA)

    def flag(self, position: int | None, *names: str) -> bool | None:
        value = self.get(position, *names)
        return bool(value.value) if isinstance(value, Const) else False if value is None else None

    def dtype(self, position: int | None, default: str | None) -> str | None:
        value = self.get(position, "dtype")
        return default if value is None else dtype_of(value)

    def sizes(
        self, position: int, *names: str, then_value: bool = False
    ) -> tuple[Value, ...] | None:
        """A shape, given as a sequence or as one size; to a method, also size by size.

        With `then_value`, a number that follows it is no further size.
        """
        if self.traits.is_method and len(self.call.positional) > position + 1:
            whole = items_of(self.call.positional[position])
            # What follows a whole shape is ignored by the releases that do not refuse it.
            if whole is not None and self.traits.kind is Kind.RESHAPE:
                return self.integers(whole)
            sizes = self.integers(self.call.positional[position:])
            return None if self.call.more_positional else sizes
        value = self.get(position, *names) or UNKNOWN
        if scalar_kind(value) == "int" and not self.call.more_positional:
            # Sizes one by one are a fault of their own, except where the caller expects them.
            is_spread = scalar_kind(self.call.get(position + 1)) == "int" and not then_value
            return None if is_spread else (value,)
        return self.integers(items_of(value))

    def integers(self, entries: tuple[Value, ...] | None) -> tuple[Value, ...] | None:
        """These sizes or axes, unless one is surely no integer."""
        for entry in entries or ():
            if scalar_kind(entry) == "float" or items_of(entry) is not None:
                self.emit(NotAnInteger(self, entry))
                return None
        return entries

    def unify(
        self, meeting: Meeting, left: Tensor, left_axis: int, right: Tensor, right_axis: int
    ) -> Dim:
        """The size of two axes that must be equal."""
        assert left.shape is not None and right.shape is not None
        first, second = left.shape[left_axis], right.shape[right_axis]
        if first is None or second is None or first == second:
            return second if first is None else first
        if surely_differ(first, second):
            self.emit(AxesDiffer(self, meeting, left, left_axis, right, right_axis))
            return None
        if isinstance(first, Polynomial) and isinstance(second, Polynomial):
            return first
        for tensor, axis, size, other in (
            (left, left_axis, first, second),
            (right, right_axis, second, first),
        ):
            if isinstance(size, int) and isinstance(other, Polynomial):
                self.emit(FixedMeetsDynamic(self.call.site, tensor, axis, size, other))
        return None


ShapeFunction = Callable[[Operation], Value]
Registered = TypeVar("Registered", bound=ShapeFunction)
OPERATORS: dict[str, ShapeFunction] = {}


def operator(*names: str) -> Callable[[Registered], Registered]:
    """Register for names such as `ops.Concat`, `Tensor.view`, `np.ones` or `ndarray.copy`."""

    def register(function: Registered) -> Registered:
        for name in names:
            OPERATORS[canonical(name)] = function
        return function

    return register


def within(namespaces: str, names: str) -> list[str]:
    """Each of the space-separated names in each of the namespaces."""
    return [f"{space}.{name}" for space in namespaces.split() for name in names.split()]


def dtype_of(value: Value | None) -> str | None:
    if isinstance(value, DType):
        return value.name
    if isinstance(value, External):
        return _PYTHON_TYPES.get(value.name)
    if (text := as_str(value)) is not None:
        return DTYPE_NAMES.get(f"numpy.{text}")
    return None


def dims_of(values: Iterable[Value]) -> tuple[Dim, ...]:
    """Sizes as written in a shape argument, where a negative one is not known."""
    return tuple(None if isinstance(d, int) and d < 0 else d for d in map(as_dim, values))


def per_axis(value: Value | None, count: int) -> list[int | None]:
    """An option that is given once for all axes or once for each."""
    items = items_of(value)
    if items is None or len(items) == 1:
        return [as_int(items[0] if items else value)] * count
    return [as_int(item) for item in items] if len(items) == count else [None] * count


def replaced(shape: tuple[Dim, ...], axis: int, *sizes: Dim) -> tuple[Dim, ...]:
    return (*shape[:axis], *sizes, *shape[axis + 1 :])


def axis_of(value: Value | None, rank: int) -> int | None:
    axis = as_int(value)
    return axis % rank if axis is not None and -rank <= axis < rank else None


def axes_of(value: Value | None, rank: int) -> list[int] | None:
    items = items_of(value)
    axes = [axis_of(item, rank) for item in ((value,) if items is None else items)]
    return None if None in axes else [axis for axis in axes if axis is not None]
