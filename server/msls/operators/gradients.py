"""What a training step does to its gradients: clipping, overflow checks and reductions."""

from __future__ import annotations

from msls.operators.registry import Operation, operator, replaced, within
from msls.values.base import UNKNOWN, Value
from msls.values.tensors import Tensor


@operator("nn.ClipByNorm")
def clipped_by_norm(op: Operation) -> Value:
    x = op.tensor()
    return x.alike(x.dtype if x.dtype == "float32" else None)


@operator("ops.FloatStatus")
def overflow_flag(op: Operation) -> Value:
    return Tensor((1,), "float32")


@operator(*within("ops", "NPUAllocFloatStatus NPUGetFloatStatus NPUClearFloatStatus"))
def overflow_register(op: Operation) -> Value:
    return Tensor((8,), "float32")


@operator("ops.AllReduce")
def reduced_over_devices(op: Operation) -> Value:
    given = op.get(0)
    return given.alike() if isinstance(given, Tensor) else UNKNOWN


@operator("ops.AllGather", "ops.ReduceScatter")
def spread_over_devices(op: Operation) -> Value:
    """The first axis depends on the number of devices."""
    x = op.tensor()
    return x.derived(replaced(x.shape, 0, None) if x.shape else None)
