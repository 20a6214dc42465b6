"""Operators that grow or shrink axes: padding, interpolation, repeating and pixel shuffles."""

from __future__ import annotations

from collections.abc import Sequence

from msls.knowledge.traits import Kind, apis_of
from msls.operators.facts import Fault
from msls.operators.registry import Operation, dims_of, operator, replaced, within
from msls.text.language import Text
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import Dim, add, divide_exactly, floor_divide, multiply, product
from msls.values.objects import items_of
from msls.values.plain import Const, as_dim, as_int, as_str, scalar_kind
from msls.values.tensors import Tensor, as_number

NEEDS_SIZE = Text(
    '`{operator}` takes no `scale_factor` in the mode "{mode}" without `recompute_scale_factor`',
    '未设置 `recompute_scale_factor` 时，`{operator}` 在 "{mode}" 模式下不接受 `scale_factor`',
)
_SIZE_OR_FACTOR = Text(
    "`{operator}` needs exactly one of `size` and `scale_factor`",
    "`{operator}` 需要 `size` 和 `scale_factor` 中的一个，且只能给一个",
)
_NO_CORNERS = Text(
    '`{operator}` takes no `align_corners` in the mode "{mode}"',
    '`{operator}` 在 "{mode}" 模式下不接受 `align_corners`',
)
_UNPAIRED = Text(
    "`{operator}` needs two amounts for each axis but gets {count}",
    "`{operator}` 的每个轴需要两个填充量，却得到 {count} 个",
)
_CROPS = Text(
    "`{operator}` cannot pad by {amount}; to crop, take a slice",
    "`{operator}` 的填充量不能是 {amount}；裁剪请用切片",
)
_REFLECTS_TOO_FAR = Text(
    "`{operator}` cannot reflect {amount} elements on axis {axis} of {x}",
    "`{operator}` 无法在 {x} 的第 {axis} 轴上反射 {amount} 个元素",
)
_RANKS_BY_MODE = {"linear": (3,), "bilinear": (4,), "bicubic": (4,), "trilinear": (5,)}
_WITHOUT_CORNERS = ("nearest", "nearest-exact", "area")


def _require_reflectable(op: Operation, x: Tensor, ends: Sequence[Value]) -> None:
    """`ends` has two amounts for each axis, from the last axis backwards."""
    for place, amount in enumerate(ends[: 2 * len(x.shape or ())]):
        axis = len(x.shape or ()) - 1 - place // 2
        size = x.shape[axis] if x.shape else None
        if isinstance(size, int) and (as_int(amount) or 0) >= max(size, 1):
            op.refuse(Fault.SETTINGS, _REFLECTS_TOO_FAR, amount=amount, axis=axis, x=x)
            return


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
    x, ends = op.tensor(), op.integers(ends)
    counts = range(0, 2 * len(x.shape or ()) + 1, 2)
    if ends and len(ends) % 2 and x.shape is None:
        op.refuse(Fault.ENTRIES, _UNPAIRED, count=len(ends))
    if ends and x.shape and not op.require_entries("padding", given, x, *counts[1:]):
        return x.derived(None)
    if ends is None or len(ends) % 2:
        return x.derived(None)
    if op.traits.reflects or (not op.settings and as_str(op.get(2, "mode")) == "reflect"):
        _require_reflectable(op, x, ends)
    amounts = [add(as_dim(a), as_dim(b)) for a, b in zip(ends[::2], ends[1::2])]
    return _grown(x, amounts[::-1])


@operator("nn.Pad", "ops.Pad", "np.pad", "ms.numpy.pad")
def pad_each_axis(op: Operation) -> Value:
    x = op.tensor()
    given = op.get(1, "paddings", "pad_width")
    pairs = [items_of(pair) or () for pair in items_of(given) or ()]
    if not op.is_like_numpy and all(len(pair) == 2 for pair in pairs):
        ends = [amount for pair in pairs[::-1] for amount in pair]
        if negative := [amount for amount in ends if (as_int(amount) or 0) < 0]:
            op.refuse(Fault.SETTINGS, _CROPS, amount=negative[0])
        elif x.shape and not op.require_entries("paddings", given, x, len(x.shape)):
            return x.derived(None)
        elif as_str(op.setting("mode")) == "REFLECT":
            _require_reflectable(op, x, ends)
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


@operator("ops.interpolate", "ops.upsample", "nn.Upsample")
def interpolate_by_mode(op: Operation) -> Value:
    x, size, factor = op.tensor(), op.get(1, "size"), op.get(2, "scale_factor")
    mode = as_str(op.get(3, "mode") or Const("nearest")) or ""
    is_given = [each and bool(scalar_kind(each) or items_of(each)) for each in (size, factor)]
    ranks = _RANKS_BY_MODE.get(mode) or ((3, 4, 5) if mode in _WITHOUT_CORNERS else ())
    asked = op.construction.call if op.construction else op.call.without_first()
    # A wrapper may pass on None for both until its own caller chooses.
    is_bare = not asked.positional and asked.keywords.keys().isdisjoint(("size", "scale_factor"))
    if is_given == [True, True] or (is_given == [None, None] and is_bare):
        op.refuse(Fault.SETTINGS, _SIZE_OR_FACTOR)
    elif ranks and x.shape is not None and op.require_rank(x, *ranks) is None:
        return x.derived(None)
    elif mode in _WITHOUT_CORNERS and scalar_kind(op.get(4, "align_corners")) == "bool":
        op.refuse(Fault.SETTINGS, _NO_CORNERS, mode=mode)
    elif is_given == [None, True] and op.flag(5, "recompute_scale_factor") is False:
        is_flat = 5 not in ranks or (x.shape is not None and len(x.shape) < 5)
        if ranks and is_flat and mode != "area":
            op.refuse(Fault.SETTINGS, NEEDS_SIZE, mode=mode)
    return interpolate(op)


@operator(
    *within("mint.nn.functional", "interpolate upsample"),
    *within("ops", "ResizeNearestNeighbor ResizeBilinear ResizeBilinearV2"),
    "mint.nn.Upsample",
    "nn.ResizeBilinear",
)
def interpolate(op: Operation) -> Value:
    x = op.tensor()
    size, factor = op.get(1, "size"), op.get(2, "scale_factor")
    if x.shape is None or len(x.shape) < 3:
        return x.derived(None)
    old, given = x.shape[2:], size or factor or UNKNOWN
    each = items_of(given) or (given,) * len(old)
    if not op.require_entries("size" if size else "scale_factor", given, x, len(old)):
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
    for axis in (-2, -1) if shrinks else (-3,):
        op.require_divisible(
            x, len(x.shape) + axis, factor if shrinks else multiply(factor, factor)
        )
    depth, side = (multiply, divide_exactly) if shrinks else (divide_exactly, multiply)
    channels = depth(x.shape[-3], multiply(factor, factor))
    return x.derived((*x.shape[:-3], channels, *(side(size, factor) for size in x.shape[-2:])))


@operator(*within("ops Tensor mint np", "diff"))
def differences(op: Operation) -> Value:
    x = op.tensor()
    axis = op.axis(2, x, -1)
    is_plain = len(op.call.positional) < 4 and op.call.keywords.keys() <= {"n", "axis", "dim"}
    if x.shape is None or axis is None or not is_plain:
        return x.derived(None, None)
    size = add(x.shape[axis], multiply(as_dim(op.get(1, "n") or Const(1)), -1))
    return x.derived(replaced(x.shape, axis, max(size, 0) if isinstance(size, int) else size))


@operator("ops.repeat_elements")
def repeat_rows(op: Operation) -> Value:
    return repeat_each(op, default_axis=0)


@operator(*within("ops Tensor mint", "repeat_interleave"), *within("np ndarray ms.numpy", "repeat"))
def repeat_each(op: Operation, default_axis: int | None = None) -> Value:
    x = op.tensor()
    axis = op.axis(2, x, default_axis)
    repeats = op.get(1, "repeats", "rep")
    if x.shape is not None and default_axis is None and op.get(2, "axis", "dim") is None:
        return x.derived((multiply(product(x.shape), as_dim(repeats)),))
    if x.shape is None or axis is None:
        return x.derived(None)
    return x.derived(replaced(x.shape, axis, multiply(x.shape[axis], as_dim(repeats))))
