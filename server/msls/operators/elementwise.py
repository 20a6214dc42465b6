"""Operators that keep or broadcast shapes."""

from __future__ import annotations

from msls.knowledge.dtypes import FLOATS, INDEX_TYPES, INTEGERS, promoted
from msls.knowledge.traits import Kind, Library, apis_of
from msls.operators.facts import AxesDiffer, Fault, Meeting, Use
from msls.operators.numbers import array_of, as_list
from msls.operators.registry import Operation, dtype_of, operator, within
from msls.operators.windows import is_channels_first
from msls.text.language import Text
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import Dim, Shape, shapes_differ
from msls.values.objects import ListValue, items_of
from msls.values.plain import Const, DType, TupleValue, as_int, scalar_kind
from msls.values.tensors import Role, Tensor, as_number

_KEEP_TYPE = "neg negative sign square copy contiguous triu tril flip roll nan_to_num"
_FLOAT_ONLY = (
    "exp expm1 log log1p log2 log10 sqrt rsqrt sin cos tan sinh cosh tanh erf round floor ceil "
    "reciprocal sigmoid acos asin atan trunc erfc erfinv lgamma frac sinc "
    "logit exp2 arccos arcsin arctan acosh asinh atanh"
)
_ACTIVATIONS = (
    "relu relu6 gelu fast_gelu silu elu selu celu mish leaky_relu hardswish hardsigmoid hardtanh "
    "softplus softsign logsigmoid sigmoid tanh normalize dropout dropout2d layer_norm group_norm "
    "batch_norm prelu hardshrink softshrink tanhshrink softmin gumbel_softmax channel_shuffle "
    "dropout1d dropout3d threshold rrelu"
)
_UNARY_PRIMITIVES = (
    "Neg Square Exp Log Sqrt Rsqrt Sin Cos Tanh Erf Round Floor Ceil Reciprocal Sigmoid Sign "
    "ReLU ReLU6 GeLU FastGeLU SiLU Elu Mish HSwish HSigmoid Softplus Identity L2Normalize "
    "ACos Asin Atan Log1p Expm1 Inv Rint SeLU Softsign LRN PReLU Erfc Tan Gelu Sinh Cosh"
)
_ACTIVATION_LAYERS = (
    "ReLU ReLU6 GELU FastGelu SiLU ELU SELU CELU Mish LeakyReLU PReLU RReLU HSwish HSigmoid "
    "Hardswish Hardsigmoid Hardtanh Sigmoid LogSigmoid Tanh Softsign Softplus Softmax2d Threshold "
    "SoftShrink HShrink Tanhshrink Dropout Dropout1d Dropout2d Dropout3d LRN ChannelShuffle "
    "Softmin SeLU"
)
_ARITHMETIC = "add sub subtract mul multiply maximum minimum pow power"
_DIVISION = (
    "true_divide hypot floor_div floor_divide remainder fmod atan2 "
    "heaviside copysign xlogy logaddexp nextafter"
)
_COMPARISON = (
    "equal not_equal greater greater_equal less less_equal eq gt ge lt le ne "
    "logical_and logical_or logical_xor"
)
_NAMED_CASTS = {
    "mindspore.Tensor.float": "float32",
    "mindspore.Tensor.half": "float16",
    "mindspore.Tensor.double": "float64",
    "mindspore.Tensor.bfloat16": "bfloat16",
    "mindspore.Tensor.int": "int32",
    "mindspore.Tensor.long": "int64",
    "mindspore.Tensor.byte": "uint8",
    "mindspore.Tensor.bool": "bool",
}
_TERMS_DIFFER = Text(
    "`{operator}` needs terms of one shape but gets {left} and {right}",
    "`{operator}` 要求各项的形状相同，却得到 {left} 和 {right}",
)


def float_only(x: Tensor) -> str | None:
    return x.dtype if x.dtype in FLOATS else None


@operator(
    *within("ops Tensor mint np ndarray ms.numpy", _KEEP_TYPE),
    *within("ops", "stop_gradient reverse ReverseV2 ReverseSequence reverse_sequence"),
    *within("ops nn", "Tril Triu"),
    *within("ops Tensor mint", "bernoulli"),
    *within("np", "fliplr flipud"),
    *within("Tensor", "value"),
    "np.ascontiguousarray",
    "mint.clone",
)
def same(op: Operation) -> Value:
    x = op.tensor()
    return x.alike(op.dtype(None, x.dtype))


@operator(
    *within("ops Tensor mint np ms.numpy", _FLOAT_ONLY),
    *within("ops mint.nn.functional", _ACTIVATIONS),
    *within("ops", _UNARY_PRIMITIVES),
    *within("nn mint.nn", _ACTIVATION_LAYERS),
    "ndarray.round",
)
def same_if_float(op: Operation) -> Value:
    if op.traits.library is Library.MINDSPORE_NUMPY and scalar_kind(op.get(0)) in ("int", "float"):
        return Tensor((), None)
    x = op.tensor()
    return x.alike(float_only(x))


@operator(*within("ops Tensor mint np ms.numpy", "clip clamp"), "ndarray.clip", "ops.clip_by_value")
def clipped(op: Operation) -> Value:
    given = op.get(0, "x", "input")
    # `clip_by_value` also clips each tensor of a tuple, as of gradients, and so does 2.0's `clamp`.
    may_be_several = op.name == "mindspore.ops.clip_by_value" or (
        op.name.startswith("mindspore.ops.") and isinstance(given, (TupleValue, ListValue))
    )
    if may_be_several and not isinstance(given, Tensor):
        return UNKNOWN
    x = op.tensor()
    bounds = op.call.values[1:]
    tensors = [bound for bound in bounds if isinstance(bound, Tensor)]
    keeps_dtype = all(bound.dtype == x.dtype for bound in tensors) and (
        x.dtype in FLOATS or all(scalar_kind(bound) == "int" for bound in bounds)
    )
    result = x.alike(x.dtype if keeps_dtype else None)
    for bound in tensors:
        if x.shape is not None and bound.shape:
            result = result.derived(broadcast(op, result, bound))
    return result


@operator(
    *within("ops Tensor mint mint.nn.functional", "softmax log_softmax"),
    *within("ops nn mint.nn", "Softmax LogSoftmax"),
)
def along_an_axis(op: Operation) -> Value:
    x = op.tensor()
    op.axis(1, x, None)
    return x.alike(op.dtype(2, float_only(x)))


@operator(
    *within("ops Tensor mint np ndarray ms.numpy", "cumsum cumprod"), "ops.CumSum", "ops.CumProd"
)
def running(op: Operation) -> Value:
    x = op.tensor()
    op.axis(1, x, None)
    dtype = op.dtype(2, x.dtype if x.dtype == "int64" else float_only(x))
    return x.derived(None, dtype) if op.get(1, "axis", "dim") is None else x.alike(dtype)


@operator(
    *within("ops Tensor mint np", "isnan isinf isfinite logical_not"),
    *within("ops", "LogicalNot IsNan IsInf IsFinite"),
)
def test(op: Operation) -> Value:
    return op.tensor().alike("bool")


@operator("ops.Dropout")
def dropout_with_mask(op: Operation) -> Value:
    return TupleValue((op.tensor().alike(), op.unknown_tensor()))


@operator(*within("nn mint.nn", "Identity"), "ops.depend", "ops.Depend")
def identity(op: Operation) -> Value:
    return op.get(0) or UNKNOWN


@operator(*apis_of(Kind.CAST))
def cast(op: Operation) -> Value:
    x = op.tensor()
    if not op.traits.is_method and x.role is Role.NUMPY:
        x = op.unknown_tensor()
    elif scalar_kind(op.get(0)) in ("int", "float", "bool"):
        x = Tensor((), None)
    dtype = dtype_of(op.get(1, "dtype"))
    if op.by_numpy and x.numbers and dtype in ("int64", "float64"):
        return array_of([int(n) if dtype == "int64" else float(n) for n in x.numbers])
    # MindSpore does not read Python's types as NumPy does.
    is_sure = (
        op.by_numpy or dtype not in ("float64", "int64") or isinstance(op.get(1, "dtype"), DType)
    )
    result = x.alike(dtype if is_sure else None)
    result.literal = x.literal if result.dtype in INDEX_TYPES else ()
    return result


@operator("Tensor.type")
def cast_or_name(op: Operation) -> Value:
    return cast(op) if isinstance(op.get(1, "dtype"), DType) else UNKNOWN


@operator(*_NAMED_CASTS)
def cast_by_name(op: Operation) -> Value:
    return op.tensor().alike(_NAMED_CASTS[op.name])


@operator("Tensor.type_as")
def cast_like(op: Operation) -> Value:
    return op.tensor().alike(op.tensor(1, "other").dtype)


@operator("ops.dtype", "ops.DType")
def dtype(op: Operation) -> Value:
    return DType(op.tensor().dtype)


@operator("Tensor.asnumpy", "Tensor.numpy")
def to_numpy(op: Operation) -> Value:
    x = op.tensor()
    return Tensor(x.shape, x.dtype, role=Role.NUMPY)


@operator(*within("Tensor ndarray", "item"))
def to_number(op: Operation) -> Value:
    number = as_number(op.tensor())
    return UNKNOWN if number is None else Const(number)


@operator(*within("Tensor ndarray", "tolist"))
def to_list(op: Operation) -> Value:
    x = op.tensor()
    return to_number(op) if x.number is not None else as_list(x) or UNKNOWN


def broadcast(op: Operation, left: Tensor, right: Tensor, skipped: int = 0) -> Shape:
    """The last `skipped` axes of both take no part, as in a matrix product."""
    if left.shape is None or right.shape is None:
        return None
    if left.shape == right.shape and not skipped:
        return left.shape
    dims: list[Dim] = []
    for axis in range(-max(len(left.shape), len(right.shape)), -skipped):
        first = left.shape[axis] if -axis <= len(left.shape) else 1
        second = right.shape[axis] if -axis <= len(right.shape) else 1
        if first == 1 or second == 1:
            dims.append(second if first == 1 else first)
        elif first is None or second is None:
            known = second if first is None else first
            dims.append(known if isinstance(known, int) else None)
        else:
            left_axis, right_axis = len(left.shape) + axis, len(right.shape) + axis
            dims.append(op.unify(Meeting.BROADCAST, left, left_axis, right, right_axis))
    return tuple(dims)


def _of_two(op: Operation, left: Tensor, right: Tensor) -> Tensor:
    leader = right if left.role is Role.NUMPY else left
    dtype = promoted(left.dtype, right.dtype)
    if left.dtype != right.dtype:
        # Releases differ on whether a tensor without axes widens the other operand.
        narrower, wider = (left, right) if dtype == right.dtype else (right, left)
        is_unsure = not wider.shape and wider.last is None and narrower.dtype in FLOATS
        is_numpy = leader.role is Role.NUMPY
        if is_unsure or (is_numpy and dtype != "float64" and narrower.dtype not in FLOATS):
            dtype = None
    result = leader.derived(broadcast(op, left, right), dtype)
    if result.shape is None:
        wide = {t.last_size for t in (left, right) if _is_wide(t.last_size)}
        if len(wide) > 1:
            op.emit(AxesDiffer(op, Meeting.BROADCAST, left, -1, right, -1))
        result.last = wide.pop() if len(wide) == 1 else None
        if left.leading or right.leading:
            result.leading = _leading_of_two(left, right) or _leading_of_two(right, left)
    return result


def _leading_of_two(x: Tensor, other: Tensor) -> tuple[Dim, ...]:
    """They stay in front if `other` has no more axes. Two that start alike are taken to match."""
    if other.shape is None:
        return x.leading if other.leading == x.leading else ()
    is_kept = not other.shape or (len(other.shape) <= len(x.leading) and 1 not in x.leading)
    return x.leading if is_kept else ()


def _is_wide(size: Dim) -> bool:
    return isinstance(size, int) and size > 1


def _with_number(tensor: Tensor, kind: str | None) -> str | None:
    if tensor.dtype in FLOATS or tensor.dtype is None:
        return tensor.dtype
    if tensor.role is Role.NUMPY:
        if kind == "float":
            return "float64" if tensor.dtype in INTEGERS else None
        return tensor.dtype if tensor.dtype == "int64" else None
    if tensor.dtype not in (*INDEX_TYPES, "bool"):
        return None
    return "float32" if kind == "float" else "int64" if tensor.dtype == "bool" else tensor.dtype


def _combined(op: Operation, first: int = 0) -> Tensor:
    left, right = op.get(first, "input", "x"), op.get(first + 1, "other", "y", "exponent")
    if isinstance(left, Tensor) and isinstance(right, Tensor):
        return _of_two(op, left, right)
    for tensor, number in ((left, right), (right, left)):
        kind = scalar_kind(number)
        if isinstance(tensor, Tensor) and kind in ("int", "float"):
            return tensor.alike(_with_number(tensor, kind))
    return op.unknown_tensor()


@operator(
    *within("ops Tensor mint np ms.numpy", _ARITHMETIC),
    *within("ops Tensor mint np", "bitwise_and bitwise_or bitwise_xor"),
    *within("ops", "Add Sub Mul Maximum Minimum Pow SquaredDifference BitwiseAnd BitwiseOr"),
    *within("ops", "tensor_add tensor_sub tensor_mul tensor_pow pows"),
)
def arithmetic(op: Operation) -> Value:
    return _combined(op)


@operator(
    *within("ops Tensor mint np", _DIVISION),
    *within("ops", "Div RealDiv FloorDiv Mod FloorMod DivNoNan Atan2"),
    *within("ms.numpy", "divide true_divide"),
)
def division(op: Operation) -> Value:
    result = _combined(op)
    return result.alike(float_only(result))


@operator(*within("ops Tensor mint np", "div divide"))
def true_division(op: Operation) -> Value:
    widens = op.by_numpy and scalar_kind(op.get(1)) == "int" and op.tensor().dtype in INTEGERS
    if widens:
        return _combined(op).alike("float64")
    result = _combined(op)
    if result.dtype in INDEX_TYPES and not op.by_numpy and not op.call.keywords:
        return result.alike(op.by_release((2, 5), result.dtype, "float32"))
    return result.alike(float_only(result))


@operator(*within("ops Tensor mint", "lerp"))
def between(op: Operation) -> Value:
    ends, weight = _combined(op), op.get(2, "weight")
    if isinstance(weight, Tensor):
        return _of_two(op, ends, weight)
    return ends if scalar_kind(weight) else ends.derived(None)


@operator("ops.addn", "ops.AddN")
def added_up(op: Operation) -> Value:
    terms = [item for item in items_of(op.get(0)) or () if isinstance(item, Tensor)]
    for left, right in zip(terms, terms[1:]):
        if left.shape and right.shape and shapes_differ(left.shape, right.shape):
            op.refuse(Fault.OPERANDS, _TERMS_DIFFER, left=left, right=right)
    return terms[0].alike() if terms else UNKNOWN


@operator(
    *within("ops Tensor np ms.numpy", _COMPARISON),
    # `mint.equal` compares whole tensors.
    *within("mint", _COMPARISON.removeprefix("equal")),
    *within("ops Tensor mint np", "isclose"),
    *within("ops", "Equal NotEqual Greater GreaterEqual Less LessEqual LogicalAnd LogicalOr"),
)
def comparison(op: Operation) -> Value:
    return _combined(op).alike("bool")


@operator(*within("ops mint np ms.numpy", "where"), "ops.select", "ops.Select")
def where(op: Operation) -> Value:
    if len(op.call.positional) != 3:
        return UNKNOWN
    condition, either = op.tensor(0), _combined(op, 1)
    if not op.is_like_numpy:
        op.require_dtype(condition, Use.MASK, "bool")
    if all(scalar_kind(value) for value in op.call.positional[1:]):
        return condition.alike(None)
    return either.derived(broadcast(op, condition, either))


@operator("Tensor.where")
def where_of_itself(op: Operation) -> Value:
    x, condition, other = op.tensor(), op.tensor(1, "condition"), op.get(2, "y", "other")
    op.require_dtype(condition, Use.MASK, "bool")
    if isinstance(other, Tensor):
        x = _of_two(op, x, other)
    elif not scalar_kind(other):
        return op.unknown_tensor()
    return x.derived(broadcast(op, condition, x), float_only(x))


@operator(*within("ops Tensor", "masked_fill"), "ops.MaskedFill")
def masked_fill(op: Operation) -> Value:
    x, mask = op.tensor(), op.tensor(1, "mask")
    op.require_dtype(mask, Use.MASK, "bool")
    return x.derived(broadcast(op, x, mask))


@operator("nn.PReLU")
def leaky_by_channel(op: Operation) -> Value:
    x = op.tensor()
    if (
        x.shape
        and len(x.shape) > 1
        and as_int(op.setting("channel")) != 1
        and scalar_kind(op.setting("w"))
    ):
        op.require_size(x, 1)
    return x.alike(float_only(x))


@operator("ops.BiasAdd", "ops.bias_add")
def bias_add(op: Operation) -> Value:
    x, bias = op.tensor(), op.tensor(1, "bias")
    if is_channels_first(op) and bias.shape and isinstance(bias.shape[0], int):
        op.require_equal(x, 1, bias.shape[0], None)
    return x.alike()
