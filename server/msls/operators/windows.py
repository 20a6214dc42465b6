"""Convolutions and pooling: operators that slide a window over spatial axes."""

from __future__ import annotations

from typing import NamedTuple

from msls.knowledge.tensor_behaviours import POOLS_THAT_NEED_A_BATCH
from msls.knowledge.traits import Kind, apis_of
from msls.operators.facts import Fault, StridedByOne, Use, WindowTooLarge
from msls.operators.registry import Operation, dims_of, operator, per_axis, within
from msls.text.language import Text
from msls.values import dimensions
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import Dim
from msls.values.objects import items_of
from msls.values.plain import Const, TupleValue, as_dim, as_int, as_str, is_none
from msls.values.tensors import Tensor

_STRIDES_BY_ONE = Text("strides by 1 unless told otherwise", "未指定 stride 时步长为 1")
_PADS = Text("pads its input unless told otherwise", "未指定 pad_mode 时会填充输入")
_PADDED_TOO_FAR = Text(
    "`{operator}` can pad by at most half of its kernel of {kernel}, but is asked for {padding}",
    "`{operator}` 的填充量最多是核大小 {kernel} 的一半，却被设为 {padding}",
)
_BLOCKS = Text(
    "`{operator}` needs {needed} blocks to fill its output, but {x} has {count}",
    "`{operator}` 需要 {needed} 个块才能填满输出，但 {x} 有 {count} 个",
)


class Window(NamedTuple):
    """Along one axis. `span` includes dilation; `padding` is that of both ends."""

    span: int | None
    stride: int | None
    padding: int | None
    is_same: bool = False
    kernel: int | None = None


def _paddings(value: Value | None, rank: int) -> list[int | None]:
    items = items_of(value)
    if items is None or len(items) != 2 * rank:
        return [None if size is None else 2 * size for size in per_axis(value or Const(0), rank)]
    ends = [as_int(item) for item in items]
    return [None if a is None or b is None else a + b for a, b in zip(ends[::2], ends[1::2])]


def _windows(
    kernels: list[int | None],
    stride: Value | None,
    padding: Value | None,
    dilation: Value | None,
    pad_mode: Value | None,
) -> list[Window]:
    rank = len(kernels)
    # `mint` has no pad_mode, and takes the mode's name in place of the padding.
    mode = as_str(pad_mode) if pad_mode is not None else as_str(padding) or "pad"
    mode = (mode or "").lower()
    if mode not in ("same", "valid", "pad"):
        return [Window(None, None, None)] * rank
    paddings = _paddings(padding if mode == "pad" else None, rank)
    spans = [
        None if kernel is None or spread is None else spread * (kernel - 1) + 1
        for kernel, spread in zip(kernels, per_axis(dilation or Const(1), rank))
    ]
    strides = kernels if stride is None else per_axis(stride, rank)
    return [
        Window(span, step, ends, mode == "same", kernel)
        for span, step, ends, kernel in zip(spans, strides, paddings, kernels)
    ]


def _layer_windows(op: Operation) -> list[Window]:
    return _windows(
        per_axis(op.setting("kernel_size"), op.traits.spatial_rank),
        op.setting(op.traits.stride),
        op.setting(op.traits.padding),
        op.setting("dilation"),
        op.setting("pad_mode"),
    )


def _positions(op: Operation, x: Tensor, size: Dim, window: Window, rounds_up: bool | None) -> Dim:
    """How many windows fit along one axis."""
    span, stride, padding, is_same, kernel = window
    if stride is None or stride <= 0 or rounds_up is None:
        return None
    if is_same and stride == 1 and op.traits.kind is Kind.CONVOLUTION:
        return size
    if is_same:
        # AvgPool1d ignores the mode where one window covers nearly all of the input.
        is_short = isinstance(size, int) and (span is None or size - span < stride)
        is_unsure = (
            is_short and op.traits.kind is Kind.AVERAGE_POOLING and op.traits.spatial_rank == 1
        )
        return None if is_unsure else dimensions.ceil_divide(size, stride)
    if span is None or padding is None:
        return None
    room = dimensions.add(size, padding - span)
    if isinstance(room, int) and room < 0:
        if not rounds_up:
            raises = span == kernel and op.traits.spatial_rank < 3
            op.emit(WindowTooLarge(op, x, span, room + span, raises))
        return None
    if not rounds_up:
        return dimensions.add(dimensions.floor_divide(room, stride), 1)
    # Operators differ on a last window that would start in the padding.
    is_sure = span - padding // 2 >= stride
    return dimensions.add(dimensions.ceil_divide(room, stride), 1) if is_sure else None


def _slid(
    op: Operation, x: Tensor, windows: list[Window], rounds_up: bool | None = False
) -> list[Dim]:
    sizes = x.shape[-len(windows) :] if x.shape else [None] * len(windows)
    return [_positions(op, x, size, window, rounds_up) for size, window in zip(sizes, windows)]


def is_channels_first(op: Operation) -> bool:
    layout = op.setting("data_format")
    return layout is None or (as_str(layout) or "").startswith("NC")


def _batched(op: Operation, x: Tensor) -> tuple[Dim, ...] | None:
    """The input's axes before its channels. Only `mint` takes a lone sample."""
    rank = op.traits.spatial_rank
    shape = op.require_rank(x, *((rank + 2, rank + 1) if op.by_mint else (rank + 2,)))
    return None if shape is None or not is_channels_first(op) else shape[: -rank - 1]


@operator(*apis_of(Kind.CONVOLUTION, is_layer=True))
def convolution(op: Operation) -> Value:
    x, windows = op.tensor(), op.once(_layer_windows)
    if x.leading and not op.by_mint:
        x = x.copied(shape=x.sizes_at_rank(op.traits.spatial_rank + 2), leading=())
    dtype = op.layer_dtype(x)
    batch = _batched(op, x)
    if batch is not None and x.shape is not None:
        op.require_size(x, len(batch))
    op.surprise = op.once(_pads_unasked)
    if batch is None:
        return x.derived(None, dtype)
    spatial = _spread(op, x, windows) if op.traits.is_transposed else _slid(op, x, windows)
    return x.derived((*batch, as_dim(op.setting(op.traits.gives)), *spatial), dtype)


def _pads_unasked(op: Operation) -> Text | None:
    if op.by_mint or op.traits.is_transposed or op.construction is None:
        return None
    is_wide = any(window.span != 1 for window in op.once(_layer_windows))
    return _PADS if is_wide and op.construction.leaves_out("pad_mode") else None


def _stretched(size: Dim, window: Window, extra: int | None, pads: bool) -> Dim:
    span, stride, padding, is_same, _ = window
    if is_same:
        return dimensions.multiply(size, stride)
    if span is None or stride is None or padding is None or extra is None:
        return None
    overhang = span - stride - padding + extra if pads else max(span - stride, 0)
    stretched = dimensions.add(dimensions.multiply(size, stride), overhang)
    return None if isinstance(stretched, int) and stretched < 1 else stretched


def _spread(op: Operation, x: Tensor, windows: list[Window]) -> list[Dim]:
    """The spatial axes after a transposed convolution."""
    is_sized = x.shape is not None and len(op.call.values) == 1
    sizes = x.shape[-len(windows) :] if x.shape and is_sized else [None] * len(windows)
    extras = per_axis(op.setting("output_padding") or Const(0), len(windows))
    pads = op.by_mint or as_str(op.setting("pad_mode")) == "pad"
    return [_stretched(*each, pads) for each in zip(sizes, windows, extras)]


@operator(*apis_of(Kind.CONVOLUTION, is_layer=False))
def convolution_with_weight(op: Operation) -> Value:
    x, weight, rank = op.tensor(), op.tensor(1, "weight", "w"), op.traits.spatial_rank
    batch = _batched(op, x)
    if op.require_rank(weight, rank + 2) is None:
        return x.derived(None)
    op.require_dtype(weight, Use.FACTOR, x.dtype)
    filters = (
        weight.shape if weight.shape and len(weight.shape) == rank + 2 else (None,) * (rank + 2)
    )
    if op.settings:
        windows, channels = op.once(_layer_windows), as_dim(op.setting(op.traits.gives))
        groups = op.setting("group")
        op.require_equal(weight, 0, channels if isinstance(channels, int) else None, None)
    else:
        # `mint` has no pad_mode, so its later parameters come one place sooner.
        mode = None if op.by_mint else op.get(4, "pad_mode") or Const("valid")
        at = 4 if op.by_mint else 5
        kernels = [size if isinstance(size, int) else None for size in filters[2:]]
        stride = op.get(3, "stride") or Const(1)
        windows = _windows(kernels, stride, op.get(at, "padding"), op.get(at + 1, "dilation"), mode)
        channels, groups = filters[0], op.get(at + 2, "groups")
        op.require_equal(
            op.tensor(2, "bias"), 0, channels if isinstance(channels, int) else None, None
        )
    if batch is None:
        return x.derived(None)
    needed = dimensions.multiply(filters[1], as_int(groups or Const(1)))
    op.require_equal(x, len(batch), needed if isinstance(needed, int) else None, None)
    return x.derived((*batch, channels, *_slid(op, x, windows)))


def _pooled(op: Operation, windows: list[Window], rounds_up: bool | None) -> Tensor:
    x, rank = op.tensor(), len(windows)
    for _, _, padding, _, kernel in windows if op.traits.kind is Kind.MAX_POOLING else ():
        if padding and kernel and kernel > 0 and padding // 2 > kernel // 2:
            op.refuse(Fault.SETTINGS, _PADDED_TOO_FAR, kernel=kernel, padding=padding // 2)
            return x.derived(None)
    takes_one_sample = op.name not in POOLS_THAT_NEED_A_BATCH
    if x.shape is not None:
        op.require_rank(x, *((rank + 2, rank + 1) if takes_one_sample else (rank + 2,)))
    if x.shape is None or len(x.shape) not in (rank + 1, rank + 2) or not is_channels_first(op):
        return x.derived(None)
    is_bare = op.surprise is _STRIDES_BY_ONE and all(
        window.padding == 0 and not window.is_same for window in windows
    )
    # A window of more than half the map is no way to halve it.
    if is_bare and any(
        isinstance(size, int) and 1 < (window.span or 0) <= size / 2
        for size, window in zip(x.shape[-rank:], windows)
    ):
        op.emit(StridedByOne(op, x))
    return x.derived((*x.shape[:-rank], *_slid(op, x, windows, rounds_up)))


@operator(*apis_of(Kind.MAX_POOLING, Kind.AVERAGE_POOLING))
def pooling(op: Operation) -> Value:
    if op.construction is None:
        return _max_pool(op) if op.traits.kind is Kind.MAX_POOLING else _average_pool(op)
    windows = op.once(_layer_windows)
    if windows[0].stride == 1 and op.construction.leaves_out(op.traits.stride):
        op.surprise = _STRIDES_BY_ONE
    return _with_indices(op, None, _pooled(op, windows, op.flag(None, "ceil_mode")))


def _with_indices(op: Operation, position: int | None, pooled: Tensor) -> Value:
    asked = op.flag(position, "return_indices")
    return (
        UNKNOWN
        if asked is None
        else TupleValue((pooled, pooled.derived(None, None)))
        if asked
        else pooled
    )


def _max_pool(op: Operation) -> Value:
    indices_at, rounding_at = (6, 5) if op.by_mint or op.traits.spatial_rank == 3 else (5, 6)
    x, rank = op.tensor(), op.traits.spatial_rank
    for position, name in () if op.by_mint else enumerate(("kernel_size", "stride"), 1):
        if not op.require_entries(name, op.get(position, name), x, rank):
            return UNKNOWN
    kernels = per_axis(op.get(1, "kernel_size"), rank)
    windows = _windows(
        kernels, op.get(2, "stride"), op.get(3, "padding"), op.get(4, "dilation"), None
    )
    return _with_indices(op, indices_at, _pooled(op, windows, op.flag(rounding_at, "ceil_mode")))


def _average_pool(op: Operation) -> Value:
    kernels = per_axis(op.get(1, "kernel_size") or Const(1), op.traits.spatial_rank)
    stride = op.get(2, "stride")
    if stride is None and not op.by_mint:
        stride, op.surprise = Const(1), _STRIDES_BY_ONE
    windows = _windows(kernels, stride, op.get(3, "padding"), None, None)
    return _pooled(op, windows, op.flag(4, "ceil_mode"))


@operator(*apis_of(Kind.ADAPTIVE_POOLING))
def adaptive_pooling(op: Operation) -> Value:
    x, rank = op.tensor(), op.traits.spatial_rank
    if op.flag(2, "return_indices") is not False:
        return UNKNOWN
    given = op.get(1, "output_size") or UNKNOWN
    sizes = items_of(given) or (given,) * rank
    if not op.require_entries("output_size", given, x, rank):
        return x.derived(None)
    if x.shape is None or len(sizes) != rank or op.require_rank(x, rank + 2, rank + 1) is None:
        return x.derived(None)
    if rank == 1 and not op.by_mint:
        op.require_divisible(x, len(x.shape) - 1, as_int(sizes[0]))
    kept = zip(sizes, dims_of(sizes), x.shape[-rank:])
    return x.derived(
        (*x.shape[:-rank], *(old if is_none(size) else new for size, new, old in kept))
    )


@operator("nn.Unfold")
def patches(op: Operation) -> Value:
    x = op.tensor()
    kernels, strides, rates = (
        per_axis(op.setting(n), 4)[1:3] for n in ("ksizes", "strides", "rates")
    )
    mode = (as_str(op.setting("padding")) or "").lower()
    shape = op.require_rank(x, 4)
    if shape is None or mode not in ("same", "valid"):
        return x.derived(None)
    windows = [
        Window(kernel and rate and rate * (kernel - 1) + 1, stride, 0, mode == "same")
        for kernel, stride, rate in zip(kernels, strides, rates)
    ]
    return x.derived((shape[0], dimensions.product([shape[1], *kernels]), *_slid(op, x, windows)))


def _block_windows(op: Operation, first: int) -> list[Window]:
    """`fold` and `unfold` take these four from position `first` on."""
    kernel, dilation, padding, stride = (
        op.get(first + n, name)
        for n, name in enumerate(("kernel_size", "dilation", "padding", "stride"))
    )
    return _windows(per_axis(kernel, 2), stride or Const(1), padding, dilation, None)


@operator(*within("ops Tensor mint.nn.functional", "unfold"), "mint.nn.Unfold")
def to_blocks(op: Operation) -> Value:
    """The method is this too, and not PyTorch's."""
    x, windows = op.tensor(), _block_windows(op, 1)
    if x.shape is None or len(x.shape) != 4:
        return x.derived(None)
    width = dimensions.product([x.shape[1], *(window.kernel for window in windows)])
    return x.derived((x.shape[0], width, dimensions.product(_slid(op, x, windows))))


@operator(*within("ops mint.nn.functional", "fold"))
def from_blocks(op: Operation) -> Value:
    x, windows = op.tensor(), _block_windows(op, 2)
    given = op.get(1, "output_size")
    sizes = given.literal if isinstance(given, Tensor) else tuple(per_axis(given, 2))
    if x.shape is None or len(x.shape) != 3 or len(sizes) != 2:
        return x.derived(None)
    area = dimensions.product(window.kernel for window in windows)
    op.require_divisible(x, 1, area)
    needed = dimensions.product(_slid(op, x.derived(sizes), windows))
    if dimensions.surely_differ(needed, x.shape[2]):
        op.refuse(Fault.OPERANDS, _BLOCKS, needed=needed, x=x, count=x.shape[2])
    return x.derived((x.shape[0], dimensions.divide_exactly(x.shape[1], area), *sizes))


@operator("ops.lp_pool2d", "nn.LPPool2d")
def norm_pooling(op: Operation) -> Value:
    windows = _windows(per_axis(op.get(2, "kernel_size"), 2), op.get(3, "stride"), None, None, None)
    return _pooled(op, windows, op.flag(4, "ceil_mode"))
