"""Whether two outputs, as the runner sums them up, are the same."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from msls.text.language import Text

Output = Sequence[dict[str, Any]]

# Relative to the largest value. An accelerator may multiply float32 in half precision.
SAME_DEVICE = 1e-3
ACROSS_DEVICES = 2e-2
_HALF_PRECISION = 5e-2
_NEGLIGIBLE = 1e-5

_COUNT = Text("{one} tensors against {other}", "{one} 个张量对 {other} 个")
_SHAPE = Text("shape {one} against {other}", "形状 {one} 对 {other}")
_DTYPE = Text("dtype {one} against {other}", "dtype {one} 对 {other}")
_VALUE = Text("value {one:.6g} against {other:.6g}", "数值 {one:.6g} 对 {other:.6g}")


def difference(one: Output, other: Output, tolerance: float | None) -> Text | None:
    """The first way in which they differ. With no `tolerance`, values are not compared."""
    if len(one) != len(other):
        return _COUNT.format(one=len(one), other=len(other))
    for left, right in zip(one, other):
        if left["shape"] != right["shape"]:
            return _SHAPE.format(one=left["shape"], other=right["shape"])
        if left["dtype"] and right["dtype"] and left["dtype"] != right["dtype"]:
            return _DTYPE.format(one=left["dtype"], other=right["dtype"])
        if tolerance is None:
            continue
        relative = _HALF_PRECISION if "float16" in (left["dtype"] or "") else tolerance
        scale = max((abs(value) for value in right["values"] if math.isfinite(value)), default=0)
        for a, b in zip(left["values"], right["values"]):
            is_same = a == b or (math.isnan(a) and math.isnan(b))
            if not is_same and not abs(a - b) <= relative * scale + _NEGLIGIBLE:
                return _VALUE.format(one=a, other=b)
    return None


def same_weights(one: Sequence[float], other: Sequence[float]) -> bool:
    return len(one) == len(other) and all(
        math.isclose(a, b, rel_tol=1e-4) for a, b in zip(one, other)
    )
