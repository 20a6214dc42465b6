"""How a shape function is registered and what it is given."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from msls.operators.facts import Fact, FixedMeetsDynamic
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.dimensions import Dim, Polynomial
from msls.values.objects import External, items_of
from msls.values.plain import Const, DType, Role, Tensor, as_int, is_none, scalar_kind

_PYTHON_TYPES = {"builtins.float": "float64", "builtins.int": "int64", "builtins.bool": "bool"}
_PREFIXES = {"np.": "numpy.", "ndarray.": "numpy.ndarray.", "ms.": "mindspore."}


class Operation:
    """One use of an operator. A method's receiver is argument 0.

    The constructor arguments of a Primitive or a layer are its `settings`. They are found by
    name, like keywords, so one function serves `ops.concat(x, axis)` and `ops.Concat(axis)(x)`.
    """

    def __init__(
        self,
        name: str,
        call: Call,
        settings: Mapping[str, Value],
        notice: Callable[[Fact], None],
        made: Site | None = None,
    ) -> None:
        self.name = name
        self.call = call
        self.settings = settings
        self.notice = notice
        self.made = made

    @property
    def by_numpy(self) -> bool:
        return self.name.startswith("numpy.")

    @property
    def is_method(self) -> bool:
        return self.name.startswith(("mindspore.Tensor.", "numpy.ndarray."))

    def get(self, position: int | None, *names: str) -> Value | None:
        """An argument or a setting; None if left out or given as None."""
        value = self.call.get(position, *names)
        if value is None:
            value = next((self.settings[name] for name in names if name in self.settings), None)
        return None if is_none(value) else value

    def tensor(self, position: int = 0, *names: str) -> Tensor:
        value = self.get(position, *(names or ("input", "x", "input_x", "a")))
        return value if isinstance(value, Tensor) else self.unknown_tensor()

    def unknown_tensor(self) -> Tensor:
        return Tensor(None, None, role=Role.NUMPY if self.by_numpy else Role.DATA)

    def flag(self, position: int | None, *names: str) -> bool | None:
        value = self.get(position, *names) or Const(False)
        return bool(value.value) if isinstance(value, Const) else None

    def dtype(self, position: int | None, default: str | None) -> str | None:
        value = self.get(position, "dtype")
        return default if value is None else dtype_of(value)

    def sizes(self, position: int, *names: str) -> tuple[Value, ...] | None:
        """A shape, given as a sequence or as one size; to a method, also size by size."""
        if self.is_method and len(self.call.positional) > position + 1:
            return None if self.call.more_positional else self.call.positional[position:]
        value = self.get(position, *names) or UNKNOWN
        if scalar_kind(value) == "int" and not self.call.more_positional:
            return (value,)
        return items_of(value)

    def unify(self, left: Tensor, left_axis: int, right: Tensor, right_axis: int) -> Dim:
        """The size of two axes that must be equal."""
        assert left.shape is not None and right.shape is not None
        first, second = left.shape[left_axis], right.shape[right_axis]
        if first is None or second is None or first == second:
            return second if first is None else first
        if isinstance(first, Polynomial) and isinstance(second, Polynomial):
            return first
        for tensor, axis, size, other in (
            (left, left_axis, first, second),
            (right, right_axis, second, first),
        ):
            if isinstance(size, int) and isinstance(other, Polynomial):
                self.notice(FixedMeetsDynamic(self.call.site, tensor, axis, size, other))
        return None


ShapeFunction = Callable[[Operation], Value]
OPERATORS: dict[str, ShapeFunction] = {}


def operator(*names: str) -> Callable[[ShapeFunction], ShapeFunction]:
    """Register for names such as `ops.Concat`, `Tensor.view`, `np.ones` or `ndarray.copy`."""

    def register(function: ShapeFunction) -> ShapeFunction:
        for name in names:
            prefix = name[: name.index(".") + 1]
            OPERATORS[_PREFIXES.get(prefix, "mindspore." + prefix) + name[len(prefix) :]] = function
        return function

    return register


def within(namespaces: str, names: str) -> list[str]:
    """Each of the space-separated names in each of the namespaces."""
    return [f"{space}.{name}" for space in namespaces.split() for name in names.split()]


def dtype_of(value: Value | None) -> str | None:
    if isinstance(value, External):
        return _PYTHON_TYPES.get(value.name)
    return value.name if isinstance(value, DType) else None


def axis_of(value: Value | None, rank: int) -> int | None:
    axis = as_int(value)
    return axis % rank if axis is not None and -rank <= axis < rank else None


def axes_of(value: Value | None, rank: int) -> list[int] | None:
    items = items_of(value)
    axes = [axis_of(item, rank) for item in ((value,) if items is None else items)]
    return None if None in axes else [axis for axis in axes if axis is not None]
