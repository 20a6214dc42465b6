"""What a wrong shape or dtype does, where releases differ. Every entry was run on CPU."""

from __future__ import annotations

from msls.knowledge.effects import Behaviour, Effect

# On 2.0, `matmul` casts both factors to float32 unless they are matrices or batches of one rank.
MATMUL_OF_TWO_RANKS_AND_DTYPES = Behaviour({"2.0": Effect.FINE, "2.5": Effect.RAISES})

RAISES_SINCE_2_5 = Behaviour({"2.0": Effect.WRONG, "2.5": Effect.RAISES})
# Pairs are (graph mode, PyNative).
ELEMENT_ASSIGNED_OUT_OF_RANGE = Behaviour(
    {"2.0": (Effect.RAISES, Effect.WRONG), "2.5": Effect.RAISES}
)
# Compiled code does not compare them, and may give a gradient in the shape of `sens`.
SENS_OF_ANOTHER_SHAPE = Behaviour({"2.0": (Effect.WRONG, Effect.RAISES)})
SENS_THAT_BROADCASTS = Behaviour({"2.0": Effect.FINE, "2.5": (Effect.FINE, Effect.RAISES)})
SENS_OF_ANOTHER_DTYPE = Behaviour({"2.0": (Effect.RAISES, Effect.FINE), "2.5": Effect.RAISES})
AXIS_NAMED_TWICE = Behaviour({"2.0": Effect.FINE, "2.5": Effect.RAISES})
FLOAT_SIZE_OF_A_FILLED_TENSOR = Behaviour({"2.0": Effect.FINE, "2.5": Effect.RAISES})
TRUNCATED_SIZES_ON_2_0 = ("mindspore.ops.zeros", "mindspore.ops.ones")
REFUSE_EMPTY_INPUT = frozenset(
    f"mindspore.{name}"
    for name in (
        *("nn.LayerNorm", "nn.MaxPool2d", "nn.AdaptiveAvgPool2d", "ops.adaptive_avg_pool2d"),
        *("ops.avg_pool2d", "ops.pad", "ops.unfold", "ops.max", "ops.argmax", "Tensor.argmax"),
    )
)
POOLS_THAT_NEED_A_BATCH = frozenset(
    f"mindspore.ops.{name}"
    for name in ("MaxPool", "AvgPool", "MaxPool3D", "AvgPool3D", "max_pool2d", "avg_pool2d")
)
# Settings that a layer hands to its Primitive, so that assigning to them later changes nothing.
READ_ONLY_WHEN_MADE = {"mindspore.nn.Conv2d": {"stride", "padding", "dilation", "pad_mode"}}
