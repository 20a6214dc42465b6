"""The fix for stray axes of size one."""

from __future__ import annotations

from msls.fixes.expressions import with_suffix
from msls.fixes.fix import Fix
from msls.operators.registry import Operation
from msls.rules.common.operations import written
from msls.text.language import Text
from msls.values.dimensions import (
    describe,
)
from msls.values.tensors import Tensor

_SQUEEZE = Text("squeeze {axes} out of {shape}", "从 {shape} 中 squeeze 掉轴 {axes}")


def without_stray_axes(op: Operation, tensor: Tensor, rank: int) -> Fix | None:
    """Squeeze the axes after the first `rank`, if all are of size one."""
    shape, site = tensor.shape or (), written(op, tensor)
    axes = tuple(range(rank, len(shape)))
    if site is None or set(shape[rank:]) != {1}:
        return None
    text = str(axes if len(axes) > 1 else axes[0])
    return Fix(
        _SQUEEZE.format(axes=text, shape=describe(shape)), with_suffix(site, f".squeeze({text})")
    )
