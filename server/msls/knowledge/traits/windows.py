"""APIs with spatial axes: convolution, pooling and padding."""

from __future__ import annotations

from msls.knowledge.traits.record import Declared, Kind, Traits, named, ranked
from msls.text.language import Text

_MINT_CONVOLUTION = Traits(
    Kind.CONVOLUTION,
    takes="in_channels",
    gives="out_channels",
    parts="groups",
    stride="stride",
    padding="padding",
    bias="bias",
    weights=("weight", "bias"),
)
_CONVOLUTION = _MINT_CONVOLUTION._replace(
    parts="group",
    bias="has_bias",
    initial="weight_init",
    padding_needs_pad_mode=True,
    difference=Text(
        "It pads to the same size unless `pad_mode` says otherwise, and `padding` needs "
        '`pad_mode="pad"`. It has no bias unless `has_bias=True`.',
        '除非另行指定 `pad_mode`，否则会填充到相同大小；`padding` 需要 `pad_mode="pad"`。'
        "除非 `has_bias=True`，否则没有偏置。",
    ),
)
_TRANSPOSED = _CONVOLUTION._replace(
    is_transposed=True,
    difference=Text(
        'With the default `pad_mode="same"` it multiplies the size by exactly the stride. It has '
        "no bias unless `has_bias=True`.",
        '默认的 `pad_mode="same"` 使尺寸恰好乘以步长。除非 `has_bias=True`，否则没有偏置。',
    ),
)
_WITH_WEIGHT = Traits(Kind.CONVOLUTION, stride="stride", padding="padding")
_WITH_WEIGHT_AND_MODE = _WITH_WEIGHT._replace(padding_needs_pad_mode=True)
_CONVOLUTION_PRIMITIVE = _WITH_WEIGHT_AND_MODE._replace(gives="out_channel", padding="pad")

_STRIDES_BY_ONE = Text(
    "The default stride is 1, not the kernel size.", "默认步长是 1，而不是核的大小。"
)
_MAX = Traits(Kind.MAX_POOLING, stride="stride", padding="padding")
_AVERAGE = _MAX._replace(kind=Kind.AVERAGE_POOLING)
_MAX_LAYER = _MAX._replace(padding_needs_pad_mode=True)
_AVERAGE_LAYER = _AVERAGE._replace(padding_needs_pad_mode=True)
_ADAPTIVE = Traits(Kind.ADAPTIVE_POOLING)
_PADDING = Traits(Kind.PADDING)

RECORDS: Declared = [
    *ranked("nn.Conv{}d", _CONVOLUTION, (1, 3)),
    *ranked("nn.Conv{}d", _CONVOLUTION._replace(primitive="conv2d"), (2,)),
    *named("nn", "Conv2dBnAct", _CONVOLUTION._replace(spatial_rank=2, weights=(), difference=None)),
    *ranked("nn.Conv{}dTranspose", _TRANSPOSED),
    *ranked("mint.nn.Conv{}d", _MINT_CONVOLUTION),
    *ranked("mint.nn.ConvTranspose{}d", _MINT_CONVOLUTION._replace(is_transposed=True), (2,)),
    *ranked("ops.Conv{}D", _CONVOLUTION_PRIMITIVE, (2,)),
    *ranked("ops.conv{}d", _WITH_WEIGHT_AND_MODE, (1, 2)),
    *ranked("ops.conv{}d", _WITH_WEIGHT, (3,)),
    *ranked("mint.nn.functional.conv{}d", _WITH_WEIGHT, (1, 3)),
    *ranked("mint.conv{}d", _WITH_WEIGHT, (2,)),
    # Pooling
    *ranked("nn.MaxPool{}d", _MAX_LAYER._replace(difference=_STRIDES_BY_ONE), (1, 2)),
    *ranked("nn.MaxPool{}d", _MAX_LAYER, (3,)),
    *ranked("nn.AvgPool{}d", _AVERAGE_LAYER._replace(difference=_STRIDES_BY_ONE), (1, 2)),
    *ranked("nn.AvgPool{}d", _AVERAGE_LAYER, (3,)),
    *ranked("mint.nn.MaxPool{}d mint.nn.functional.max_pool{}d", _MAX, (2,)),
    *ranked("mint.nn.AvgPool{}d", _AVERAGE),
    *named("ops", "MaxPool", Traits(Kind.MAX_POOLING, 2, stride="strides")),
    *named("ops", "AvgPool", Traits(Kind.AVERAGE_POOLING, 2, stride="strides")),
    *named("ops", "MaxPool3D", Traits(Kind.MAX_POOLING, 3, stride="strides", padding="pad_list")),
    *named("ops", "AvgPool3D", Traits(Kind.AVERAGE_POOLING, 3, stride="strides", padding="pad")),
    *ranked("ops.max_pool{}d", _MAX, (2, 3)),
    *ranked("ops.avg_pool{}d", _AVERAGE, (1, 3)),
    *ranked("ops.avg_pool{}d", _AVERAGE._replace(difference=_STRIDES_BY_ONE), (2,)),
    *ranked("mint.nn.functional.avg_pool{}d", _AVERAGE, (1, 2)),
    *ranked("nn.AdaptiveAvgPool{}d nn.AdaptiveMaxPool{}d mint.nn.AdaptiveAvgPool{}d", _ADAPTIVE),
    *ranked("ops.adaptive_avg_pool{}d ops.adaptive_max_pool{}d", _ADAPTIVE),
    *ranked("mint.nn.functional.adaptive_avg_pool{}d", _ADAPTIVE),
    *ranked("mint.nn.AdaptiveMaxPool{}d mint.nn.functional.adaptive_max_pool{}d", _ADAPTIVE, (1,)),
    *ranked("ops.AdaptiveAvgPool{}D", _ADAPTIVE, (2,)),
    *named("nn", "Unfold", Traits(spatial_rank=2)),
    # Padding, from the last axis
    *ranked("nn.ConstantPad{}d nn.ReplicationPad{}d", _PADDING),
    *ranked("nn.ZeroPad{}d", _PADDING, (2,)),
    *ranked("mint.nn.ConstantPad{}d mint.nn.ZeroPad{}d", _PADDING),
    *ranked("mint.nn.ReplicationPad{}d", _PADDING),
    *ranked("nn.ReflectionPad{}d mint.nn.ReflectionPad{}d", _PADDING._replace(reflects=True)),
    *named("ops mint.nn.functional", "pad", _PADDING),
]
