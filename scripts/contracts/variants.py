"""Other values for one argument. A label names what a variant tests, such as `kind float`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import mindspore
import numpy as np
from evidence import NO_SUCH_STRING

from samples import Array, is_tensor, kind_of

DTYPES = "bool uint8 int8 int16 int32 int64 float16 float32 float64 complex64".split()
INTS = (-50, -2, -1, 0, 1, 2, 3, 7)
FLOATS = (-50.0, -0.5, -0.001, 0.0, 0.001, 0.5, 1.0, 1.001, 2.0, 50.0)


class Variant(NamedTuple):
    """`edit` makes the same change to another tensor. A twin is the seed in another kind."""

    label: str
    value: Any
    edit: Callable[[Array], Array] | None = None
    is_twin: bool = False


def _twins(value: Any) -> Iterator[Any]:
    kind = kind_of(value)
    if kind in ("bool", "int", "float") and abs(value) < 1e15:
        yield from (cast(value) for cast in (int, float, bool) if cast(value) == value)
    elif kind in ("tuple", "list"):
        yield from (tuple(value), list(value))
    elif isinstance(value, Array):
        yield from (value._replace(kind=each) for each in ("Tensor", "Parameter", "ndarray"))


def _others(value: Any, like: Array | None) -> Iterator[Any]:
    """The likeliest to be accepted come first. `like` is a tensor of the same call."""
    kind = kind_of(value)
    is_numbers = kind in ("tuple", "list") and {kind_of(v) for v in value} <= {"int", "float"}
    if kind in ("tuple", "list") and value:
        yield value[0]
    yield from (None, True, False, 1, 0, 2, 1.0, 0.5, 0.0, NO_SUCH_STRING)
    item = 1 if value is None or kind in ("tuple", "list") else value
    for sequence in (tuple, list):
        if isinstance(value, Array) and value.data.ndim and value.data.size < 100:
            yield sequence(value.data.tolist())
        lengths = (1, 2, 3, 4) if kind in ("int", "float", "None") else (1, 2)
        yield from (sequence([item] * length) for length in lengths)
        yield sequence([0])
    if not isinstance(value, Array):
        data = np.array(value if is_numbers or kind in ("bool", "int", "float") else 1)
        narrow = data.astype("float32" if data.dtype.kind == "f" else "int32")
        arrays = [data, narrow, narrow.reshape(-1), *([like.data] if like else [])]
        yield from (Array(each) for each in arrays)
        yield from (Array(each, "ndarray") for each in arrays[::3])
    yield from (mindspore.float32, mindspore.int32, mindspore.nn.ReLU, _A_CELL)


_A_CELL = mindspore.nn.ReLU()


def kind_variants(value: Any, like: Array | None) -> Iterator[Variant]:
    own = kind_of(value)
    for is_twin, others in ((True, _twins(value)), (False, _others(value, like))):
        for other in others:
            if (kind := kind_of(other)) != own and not (kind == "Parameter" and own != "Tensor"):
                yield Variant(f"kind {kind}", other, is_twin=is_twin)


def receiver_variants(value: Array) -> Iterator[Variant]:
    """For a method that is called through its class."""
    yield Variant("kind ndarray", value._replace(kind="ndarray"), is_twin=True)
    for other in (1, 0.5, (1, 1), [1, 1]):
        yield Variant(f"kind {kind_of(other)}", other)


def value_variants(value: Any) -> Iterator[Variant]:
    """Of the same kind as the seed's."""
    kind = kind_of(value)
    if kind == "bool":
        yield Variant(f"flag {not value}", not value)
    elif kind in ("int", "float"):
        yield from (Variant(f"{kind} {n}", n) for n in (INTS if kind == "int" else FLOATS))
    elif kind == "dtype":
        own = str(value).lower() if str(value).lower() in DTYPES else "float32"
        for twin in (np.dtype(own).type, np.dtype(own)):
            yield Variant("kind numpy.dtype", twin, is_twin=True)
        for name in DTYPES:
            yield Variant(f"type {name}", getattr(mindspore, name.replace("bool", "bool_")))
    elif kind in ("tuple", "list") and value:
        yield from _sequence_variants(value)
    elif is_tensor(value):
        yield from _tensor_variants(value)


def _sequence_variants(value: Any) -> Iterator[Variant]:
    same = type(value)
    for length in range(1, 9):
        longer = [*value, *[value[-1]] * length][:length]
        yield Variant(f"length {length}", same(longer))
        if all(type(item) is int for item in value):
            yield Variant(f"length {length}", same([1] * length))
            yield Variant(f"length {length}", same(range(length)))
    if all(type(item) is int for item in value):
        yield Variant("item float", same([*value[:-1], float(value[-1])]), is_twin=True)
        yield Variant("item float", same(map(float, value)), is_twin=True)
        yield Variant("items repeated", same([value[0], value[0], *value[2:]]))
        yield Variant("larger items", same(item + 1 for item in value))
        for number in (-50, -2, -1, 0):
            for at in range(min(len(value), 5)):
                yield Variant(f"each {number}", same([*value[:at], number, *value[at + 1 :]]))
    elif all(map(is_tensor, value)):
        arrays = [item._replace(kind="ndarray") for item in value]
        yield Variant("item ndarray", same([arrays[0], *value[1:]]), is_twin=True)
        yield Variant("item ndarray", same([*value[:-1], arrays[-1]]), is_twin=True)
        yield Variant("item ndarray", same(arrays), is_twin=True)
        if len({item.data.dtype for item in value}) == 1 < len(value):
            yield from _unlike_items(value)


def _unlike_items(value: Any) -> Iterator[Variant]:
    last = value[-1]
    shape = last.data.shape
    changed = [("dtypes", last.typed(name)) for name in DTYPES if name != last.data.dtype]
    changed += [("ranks", _reranking(1, at_front)(last)) for at_front in (True, False)]
    for axis, size in enumerate(shape):
        changed.append(("sizes", last.shaped((*shape[:axis], size + 1, *shape[axis + 1 :]))))
    are_alike = shape and min(shape) > 1 and all(item.data.shape == shape for item in value)
    for trait, item in changed if are_alike else changed[: len(DTYPES) - 1]:
        yield Variant(f"items {trait}", type(value)([*value[:-1], item]))


def _reranking(more: int, at_front: bool) -> Callable[[Array], Array]:
    def edit(array: Array) -> Array:
        shape = array.data.shape
        if more > 0:
            return array.shaped((1,) * more + shape if at_front else shape + (1,) * more)
        return array.shaped(shape[-more:] if at_front else shape[:more])

    return edit


def _tensor_variants(value: Array) -> Iterator[Variant]:
    for rank in range(7):
        for at_front in (True, False) if rank != value.data.ndim else ():
            edit = _reranking(rank - value.data.ndim, at_front)
            yield Variant(f"rank {rank}", edit(value), edit)
    for dtype in DTYPES:
        if dtype != value.data.dtype:
            yield Variant(f"dtype {dtype}", value.typed(dtype), lambda a, d=dtype: a.typed(d))
