"""One thing that a callable refuses, and how to tell whether arguments do it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Optional

# A slot is a parameter's name, or its position where it has none. The parameters of what a class
# builds have this mark, as a clause may relate them to the constructor's.
CALLED = ">"
RECEIVER = "self"
ANY_KEYWORD = "**"


class Argument(NamedTuple):
    """What is known of a value. `kind` is empty, and `value` is `...`, where they are not.

    The `value` of a dtype is its name. A size in `shape` that is not known is no int.
    """

    kind: str
    value: object = ...
    shape: Sequence[object] | None = None
    dtype: str | None = None
    items: Sequence[Argument] | None = None


NOT_KNOWN = Argument("")
# None for an argument that is surely left out.
Arguments = Callable[[str], Optional[Argument]]


class Clause(NamedTuple):
    """The argument in `slot` is refused if it has one of the `traits`, which `sort` defines.

    In a relation, `others` are the slots that it is compared with. The clause holds only where
    each slot in `given` has that value; the flag beside it says whether its default does.
    """

    sort: str
    slot: str
    traits: frozenset[str]
    accepted: tuple[str, ...] = ()
    others: tuple[Any, ...] = ()
    given: tuple[tuple[str, object, bool], ...] = ()
    # It was a kernel that refused, or a check that looks at the device.
    only_on_cpu: bool = False
    # It was seen to hold in compiled code too.
    in_compiled: bool = False
    # Words that are not refused either, but not to be recommended.
    tolerated: tuple[str, ...] = ()

    @property
    def kinds(self) -> Iterable[str]:
        """Those of the arguments that can break it."""
        return self.traits if self.sort in ("kind", "missing") else _SORTS[self.sort][0]

    def may_refuse(self, argument: Argument) -> bool:
        """With some other arguments."""
        if self.sort in ("missing", "items") or (self.others and argument.items):
            return True
        if self.others:
            return bool(argument.shape or argument.dtype) or argument.value is not ...
        return not self.traits.isdisjoint(_SORTS[self.sort][1](self, argument, lambda _: None))

    def broken_by(self, argument: Argument, arguments: Arguments) -> str | None:
        """The trait that is refused."""
        for trait in _SORTS[self.sort][1](self, argument, arguments):
            if trait in self.traits and all(_has(arguments(s), *rest) for s, *rest in self.given):
                return trait
        return None


def _has(argument: Argument | None, value: object, is_default: object) -> bool:
    if argument is None:
        return bool(is_default)
    if argument.items is not None:
        return [item.value for item in argument.items] == value
    return argument.value == value and type(argument.value) is type(value)


def _kind(_: Clause, argument: Argument, __: Arguments) -> Iterable[str]:
    # What is empty counts as false, and may be let through for that.
    return () if argument.items == () or argument.value == "" else (argument.kind,)


def _item_kinds(_: Clause, argument: Argument, __: Arguments) -> Iterable[str]:
    return [item.kind for item in argument.items or ()]


def _region(number: object) -> str:
    """Of the number line, cut where MindSpore's limits lie."""
    if type(number) not in (int, float) or not isinstance(number, (int, float)):
        return ""
    if number < 0:
        return "<0" if isinstance(number, float) else "-1" if number == -1 else "<-1"
    return "0" if number == 0 else "1" if number == 1 else ">1" if number > 1 else ""


def _number(_: Clause, argument: Argument, __: Arguments) -> Iterable[str]:
    return (_region(argument.value),)


def _each(_: Clause, argument: Argument, __: Arguments) -> Iterable[str]:
    return [_region(item.value) for item in argument.items or () if item.kind == "int"]


def _length(_: Clause, argument: Argument, __: Arguments) -> Iterable[str]:
    items = argument.items or ()
    return (str(len(items)),) if all(item.kind in ("int", "float") for item in items) else ()


def _text(clause: Clause, argument: Argument, _: Arguments) -> Iterable[str]:
    """The trait says whether case matters."""
    if not isinstance(argument.value, str) or not argument.value:
        return ()
    words = clause.accepted + clause.tolerated
    if argument.value.lower() not in (each.lower() for each in words):
        return ("other",)
    return () if argument.value in words else ("case",)


def _among_items(_: Clause, argument: Argument, __: Arguments) -> Iterable[str]:
    """How the items of one sequence repeat or differ."""
    items = argument.items or ()
    numbers = [item.value for item in items if type(item.value) is int]
    if len(set(numbers)) < len(numbers):
        yield "repeated"
    tensors = [item for item in items if item.kind == "Tensor"]
    if len({item.dtype for item in tensors if item.dtype}) > 1:
        yield "dtypes"
    shapes = [item.shape for item in tensors if item.shape]
    for shape in shapes[1:]:
        if len(shape) != len(shapes[0]):
            yield "ranks"
        elif any("size" in _differences(*pair) for pair in zip(shape, shapes[0])):
            yield "sizes"


def _rank(_: Clause, argument: Argument, __: Arguments) -> Iterable[str]:
    return () if argument.shape is None else (str(len(argument.shape)),)


def _dtype(_: Clause, argument: Argument, __: Arguments) -> Iterable[str]:
    return (argument.dtype or "",)


def _type(_: Clause, argument: Argument, __: Arguments) -> Iterable[str]:
    return (str(argument.value),)


def _other(clause: Clause, arguments: Arguments) -> Argument:
    return arguments(clause.others[0]) or NOT_KNOWN


def _axis(clause: Clause, argument: Argument, arguments: Arguments) -> Iterable[str]:
    rank = len(_other(clause, arguments).shape or ())
    axes = (each.value for each in argument.items or (argument,))
    is_outside = rank and any(isinstance(a, int) and not -rank <= a < rank for a in axes)
    return ("outside",) if is_outside else ()


def count_of(argument: Argument) -> int:
    """A tensor's rank or a sequence's length; 0 if it is not known."""
    if argument.kind != "Tensor":
        return len(argument.items or ())
    # A tensor of one element may be let through as a number.
    return 0 if set(argument.shape or ()) == {1} else len(argument.shape or ())


def _same_count(clause: Clause, argument: Argument, arguments: Arguments) -> Iterable[str]:
    partner = _other(clause, arguments)
    own, other = count_of(argument), count_of(partner)
    if _may_list(argument, other) or _may_list(partner, own):
        return ()
    return ("differs",) if own and other and own != other else ()


def _may_list(argument: Argument, count: int) -> bool:
    """Whether it may be a vector of so many ints, in the place of a tuple."""
    if len(argument.shape or ()) != 1 or "int" not in (argument.dtype or "int"):
        return False
    return all(size == count or type(size) is not int for size in argument.shape or ())


def _same_dtype(clause: Clause, argument: Argument, arguments: Arguments) -> Iterable[str]:
    own, other = argument.dtype, _other(clause, arguments).dtype
    return ("differs",) if own and other and own != other else ()


def _differences(one: object, other: object) -> Iterable[str]:
    if type(one) is not int or type(other) is not int or one == other:
        return ()
    return ("unit",) if 1 in (one, other) else ("size",)


def _same_shape(clause: Clause, argument: Argument, arguments: Arguments) -> Iterable[str]:
    """What broadcasts refuses only the trait `size`."""
    own, other = argument.shape, _other(clause, arguments).shape
    # A tensor of one element may be let through as a number.
    if not own or not other or {1} in (set(own), set(other)):
        return ()
    sizes = [t for pair in zip(reversed(own), reversed(other)) for t in _differences(*pair)]
    return ["rank", *sizes] if len(own) != len(other) else sizes


def tied_size(argument: Argument | None, axis: int | None, rank: int | None) -> object:
    """An int's value, or the size of an axis of a tensor that has the measured rank."""
    if argument is None or axis is None:
        return argument and argument.value
    return argument.shape[axis] if argument.shape and len(argument.shape) == rank else None


def _tie(clause: Clause, argument: Argument, arguments: Arguments) -> Iterable[str]:
    other, own_axis, own_rank, axis, rank = clause.others
    own = tied_size(argument, own_axis, own_rank)
    size = tied_size(arguments(other), axis, rank)
    return () if isinstance(size, int) and size < 1 else _differences(own, size)


def _missing(clause: Clause, argument: Argument, arguments: Arguments) -> Iterable[str]:
    """The form lacks an argument, at least where those that it has are of these kinds."""
    needs = (each.split("=") for each in clause.others)
    is_alike = all((arguments(slot) or NOT_KNOWN).kind == kind for slot, kind in needs)
    return (argument.kind,) if is_alike else ()


_SEQUENCES, _TENSORS = ("tuple", "list"), ("Tensor",)
_Traits = Callable[[Clause, Argument, Arguments], Iterable[str]]
_SORTS: Mapping[str, tuple[tuple[str, ...], _Traits]] = {
    "kind": ((), _kind),
    "missing": ((), _missing),
    "keyword": ((), _kind),
    "items": (_SEQUENCES, _among_items),
    "count": (_TENSORS + _SEQUENCES, _same_count),
    "item": (_SEQUENCES, _item_kinds),
    "int": (("int",), _number),
    "float": (("float",), _number),
    "each": (_SEQUENCES, _each),
    "length": (_SEQUENCES, _length),
    "text": (("str",), _text),
    "axis": (("int", *_SEQUENCES), _axis),
    "rank": (_TENSORS, _rank),
    "shape": (_TENSORS, _same_shape),
    "tie": (_TENSORS, _tie),
    "dtype": (_TENSORS, _dtype),
    "type": (("dtype",), _type),
    "same dtype": (_TENSORS, _same_dtype),
}
