"""Operators that grow or shrink axes: padding, interpolation, repeating and pixel shuffles."""

from __future__ import annotations

from collections.abc import Sequence

from msls.knowledge.traits import Kind, apis_of
from msls.operators.registry import Operation, dims_of, operator, replaced, within
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import Dim, add, divide_exactly, floor_divide, multiply
from msls.values.objects import items_of
from msls.values.plain import as_dim, as_int, scalar_kind
from msls.values.tensors import Tensor, as_number


def _grown(x: Tensor, amounts: Sequence[Dim] | None) -> Tensor:
    """`amounts` are those of the last axes."""
    if x.shape is None or amounts is None or len(amounts) > len(x.shape):
        return x.derived(None)
    sizes = map(add, x.shape, [0] * (len(x.shape) - len(amounts)) + list(amounts))
    return x.derived(tuple(None if isinstance(s, int) and s < 0 else s for s in sizes))


@operator(*apis_of(Kind.PADDING))
def pad_from_the_last_axis(op: Operation) -> Value:
    given = op.get(1, "padding", "pad") or UNKNOWN
    ends = items_of(given)
    if op.settings and scalar_kind(given) == "int":
        ends = (given,) * 2 * op.traits.spatial_rank
    if ends is None or len(ends) % 2:
        return op.tensor().derived(None)
    amounts = [add(as_dim(a), as_dim(b)) for a, b in zip(ends[::2], ends[1::2])]
    return _grown(op.tensor(), amounts[::-1])


@operator("nn.Pad", "ops.Pad", "np.pad")
def pad_each_axis(op: Operation) -> Value:
    x = op.tensor()
    pairs = [items_of(pair) or () for pair in items_of(op.get(1, "paddings", "pad_width")) or ()]
    if len(pairs) != len(x.shape or ()) or any(len(pair) != 2 for pair in pairs):
        return x.derived(None)
    return _grown(x, [add(*map(as_dim, pair)) for pair in pairs])


def _scaled(size: Dim, factor: Value) -> Dim:
    number = as_number(factor)
    if number is None or not 0 < number < 2**20:
        return None
    if isinstance(size, int):
        return int(size * number)
    numerator, denominator = float(number).as_integer_ratio()
    return floor_divide(multiply(size, numerator), denominator) if denominator <= 64 else None


@operator(
    *within("ops mint.nn.functional", "interpolate upsample"),
    *within("nn mint.nn", "Upsample"),
    *within("ops", "ResizeNearestNeighbor ResizeBilinear ResizeBilinearV2"),
    "nn.ResizeBilinear",
)
def interpolate(op: Operation) -> Value:
    x = op.tensor()
    size, factor = op.get(1, "size"), op.get(2, "scale_factor")
    if x.shape is None or len(x.shape) < 3:
        return x.derived(None)
    old, given = x.shape[2:], size or factor or UNKNOWN
    each = items_of(given) or (given,) * len(old)
    if len(each) != len(old):
        return x.derived(None)
    return x.derived((*x.shape[:2], *(dims_of(each) if size else map(_scaled, old, each))))


@operator("nn.PixelUnshuffle", "ops.pixel_unshuffle", "ops.SpaceToDepth")
def unshuffle_pixels(op: Operation) -> Value:
    return shuffle_pixels(op, shrinks=True)


@operator(
    *within("nn mint.nn", "PixelShuffle"),
    *within("ops mint.nn.functional", "pixel_shuffle"),
    "ops.DepthToSpace",
)
def shuffle_pixels(op: Operation, shrinks: bool = False) -> Value:
    x = op.tensor()
    factor = as_int(op.get(1, "upscale_factor", "downscale_factor", "block_size"))
    if x.shape is None or len(x.shape) < 3:
        return x.derived(None)
    depth, side = (multiply, divide_exactly) if shrinks else (divide_exactly, multiply)
    channels = depth(x.shape[-3], multiply(factor, factor))
    return x.derived((*x.shape[:-3], channels, *(side(size, factor) for size in x.shape[-2:])))


@operator("ops.repeat_elements")
def repeat_rows(op: Operation) -> Value:
    return repeat_each(op, default_axis=0)


@operator(*within("ops Tensor mint", "repeat_interleave"), *within("np ndarray", "repeat"))
def repeat_each(op: Operation, default_axis: int | None = None) -> Value:
    x = op.tensor()
    axis = op.axis(2, x, default_axis)
    if x.shape is None or axis is None:
        return x.derived(None)
    return x.derived(
        replaced(x.shape, axis, multiply(x.shape[axis], as_dim(op.get(1, "repeats", "rep"))))
    )
