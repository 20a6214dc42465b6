"""Functions, Primitives and methods: what they do to gradients, layouts and dtypes."""

from __future__ import annotations

from msls.knowledge.traits.record import Declared, Flow, Kind, Traits, named
from msls.text.language import Text

_OF_LAYOUT = Traits(flow=Flow.LAYOUT, is_discrete=True)
_WITHOUT_GRADIENT = Traits(flow=Flow.DATA, is_discrete=True)
_IN_STEPS = Traits(is_discrete=True)
_RESHAPE = Traits(Kind.RESHAPE)
_MIXES = Traits(mixes_precision=True)

_COMPARISONS = "equal not_equal greater_equal isfinite isnan"
_MORE_COMPARISONS = "greater less less_equal"
_INTEGER_TYPES = "int_ intc intp int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 bool bool_"

_FLATTEN = Text("By default it keeps axis 0.", "默认保留第 0 轴。")
_STD = Text("With no arguments it divides by n, not n - 1.", "不带参数时除以 n，而不是 n - 1。")
_REPEAT = Text(
    "On 2.0 it is NumPy's `repeat(repeats, axis)`. `tile` tiles on every release.",
    "在 2.0 上它是 NumPy 的 `repeat(repeats, axis)`。`tile` 在各版本上都是平铺。",
)
_TRANSPOSE = Text(
    "On 2.0 it takes a permutation of all axes. `swapaxes` swaps two on every release.",
    "在 2.0 上它的参数是全部轴的排列。`swapaxes` 在各版本上都交换两个轴。",
)
_EXTREME = Text(
    "With `axis=` it gives the values alone; so does an axis by position on 2.0.",
    "使用 `axis=` 时只返回值；在 2.0 上按位置传入轴时也是如此。",
)

RECORDS: Declared = [
    *named("ops mint ms.numpy", "zeros_like ones_like full_like", _OF_LAYOUT),
    *named("ops mint", "rand_like randn_like", _OF_LAYOUT),
    *named("ops", "Shape Size Rank DType ZerosLike OnesLike shape shape_ rank dtype", _OF_LAYOUT),
    *named("ops ms.numpy np", "size", _OF_LAYOUT),
    *named("np", "shape dtype", _OF_LAYOUT),
    *named("Tensor", "shape size dtype new_zeros new_ones", _OF_LAYOUT),
    # No gradient
    *named("ops Tensor mint ms.numpy np", f"argmax argmin {_COMPARISONS}", _WITHOUT_GRADIENT),
    *named("ops Tensor ms.numpy np", _MORE_COMPARISONS, _WITHOUT_GRADIENT),
    *named("ops Tensor mint np", "argsort", _WITHOUT_GRADIENT),
    *named("ops", "Argmax Argmin IsFinite IsNan Equal NotEqual", _WITHOUT_GRADIENT),
    *named("ops", "Greater GreaterEqual Less LessEqual", _WITHOUT_GRADIENT),
    *named("ops", "StopGradient stop_gradient stop_gradient_", _WITHOUT_GRADIENT),
    *named("Tensor", "detach", _WITHOUT_GRADIENT),
    *named("ops nn", "OneHot", _WITHOUT_GRADIENT),
    *named("ops mint.nn.functional", "one_hot", _WITHOUT_GRADIENT),
    *named("math", "isfinite isnan", _WITHOUT_GRADIENT),
    *named("Tensor mint", "item", Traits(flow=Flow.DATA)),
    *named("Tensor", "tolist", Traits(flow=Flow.DATA)),
    *named("Tensor", "asnumpy numpy", Traits(flow=Flow.DATA, converts_to_numpy=True)),
    # Indices, counts and roundings
    *named("ops Tensor ms.numpy np", "floor ceil round sign signbit argwhere", _IN_STEPS),
    *named("ops Tensor mint ms.numpy np", "where unique count_nonzero floor_divide", _IN_STEPS),
    *named("ops Tensor mint", "unique_consecutive", _IN_STEPS),
    *named("ops Tensor np ndarray", "nonzero", _IN_STEPS),
    *named("ops mint ms.numpy", "arange", _IN_STEPS),
    *named("ops mint ms.numpy", "randint", _IN_STEPS),
    *named("ops mint", "randint_like", _IN_STEPS),
    *named("mint ms.numpy", "empty_like", _IN_STEPS),
    *named("ms.numpy np", "around rint intersect1d", _IN_STEPS),
    *named("ops", "Floor Ceil Round Rint Sign FloorDiv NonZero Unique Range", _IN_STEPS),
    *named("ops", "range floor_div dyn_shape TensorShape", _IN_STEPS),
    *named("Tensor", "int long bool", _IN_STEPS),
    *named("np", f"flatnonzero nanargmax nanargmin argpartition {_INTEGER_TYPES}", _IN_STEPS),
    *named("np", "searchsorted digitize bincount lexsort trunc", _IN_STEPS),
    *named("ndarray", "argmax argmin argsort argpartition round", _IN_STEPS),
    *named("builtins", "int bool len range round", _IN_STEPS),
    *named("math", "floor ceil trunc", _IN_STEPS),
    *named("scipy.optimize", "linear_sum_assignment", _IN_STEPS),
    # Layout
    *named("ops Tensor mint ms.numpy np ndarray", "reshape", _RESHAPE),
    *named("Tensor mint ndarray", "flatten", _RESHAPE),
    *named("ops", "flatten", _RESHAPE._replace(difference=_FLATTEN)),
    *named("ops nn mint.nn", "Flatten", _RESHAPE),
    *named("ops", "Reshape", _RESHAPE),
    *named("Tensor", "view", _RESHAPE),
    *named("ops mint ms.numpy np", "stack", Traits(Kind.STACK)),
    *named("ops", "Stack", Traits(Kind.STACK)),
    # Precision
    *named("Tensor ndarray", "astype", Traits(Kind.CAST)),
    *named("Tensor", "to", Traits(Kind.CAST)),
    *named("ops", "cast Cast", Traits(Kind.CAST)),
    *named("amp", "auto_mixed_precision custom_mixed_precision", _MIXES),
    *named("amp", "DynamicLossScaler StaticLossScaler all_finite", _MIXES),
    *named("nn.Cell", "set_mixed_precision_type to_float", _MIXES),
    *named("ops", "mixed_precision_cast", _MIXES),
    *named("Tensor", "set_dtype", _MIXES),
    *named("ops Tensor", "matmul", Traits(may_cast_operands=True)),
    # NumPy's arrays
    *named("np", "array asarray", Traits(converts_to_numpy=True, dtype_position=1)),
    *named("np", "zeros ones empty identity", Traits(dtype_position=1)),
    *named("np", "zeros_like ones_like empty_like", _OF_LAYOUT._replace(dtype_position=1)),
    *named("np", "full", Traits(dtype_position=2)),
    *named("np", "full_like", _OF_LAYOUT._replace(dtype_position=2)),
    *named("np", "eye", Traits(dtype_position=3)),
    *named("np", "arange random.randint", _IN_STEPS._replace(dtype_position=3)),
    # Only unlike PyTorch's
    *named("ops Tensor", "std", Traits(difference=_STD)),
    *named("Tensor", "repeat", Traits(difference=_REPEAT)),
    *named("Tensor", "transpose", Traits(difference=_TRANSPOSE)),
    *named("Tensor", "max min", Traits(difference=_EXTREME)),
]
