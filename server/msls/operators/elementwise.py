"""Operators that keep or broadcast shapes."""

from __future__ import annotations

from msls.knowledge.dtypes import FLOATS, promoted
from msls.operators.registry import Operation, dtype_of, operator, within
from msls.values.base import Value
from msls.values.dimensions import Dim, Shape
from msls.values.plain import Role, Tensor, scalar_kind

_KEEP_TYPE = "abs neg negative sign square clip clamp copy contiguous triu tril flip"
_FLOAT_ONLY = (
    "exp expm1 log log1p log2 log10 sqrt rsqrt sin cos tan sinh cosh tanh erf round floor ceil "
    "reciprocal sigmoid softmax log_softmax"
)
_ACTIVATIONS = "relu relu6 gelu silu elu selu mish leaky_relu hardswish hardsigmoid softplus"
_UNARY_PRIMITIVES = (
    "Abs Neg Square Exp Log Sqrt Rsqrt Sin Cos Tanh Erf Round Floor Reciprocal Sigmoid Softmax "
    "LogSoftmax ReLU ReLU6 GeLU HSwish HSigmoid Softplus Identity L2Normalize"
)
_ACTIVATION_LAYERS = (
    "ReLU ReLU6 GELU FastGelu SiLU ELU SELU Mish LeakyReLU HSwish HSigmoid Hardtanh Sigmoid Tanh "
    "Softmax LogSoftmax Dropout Dropout1d Dropout2d"
)
_ARITHMETIC = "add sub subtract mul multiply maximum minimum pow power"
_DIVISION = "div divide true_divide hypot"
_COMPARISON = "equal not_equal greater greater_equal less less_equal gt ge lt le ne"


@operator(
    *within("ops Tensor mint np ndarray", _KEEP_TYPE),
    *within("ops", "stop_gradient clip_by_value"),
    *within("Tensor", "masked_fill value"),
)
def same(op: Operation) -> Value:
    x = op.tensor()
    return x.derived(x.shape)


@operator(
    *within("ops Tensor mint np", _FLOAT_ONLY),
    *within("ops mint.nn.functional", _ACTIVATIONS),
    *within("ops", _UNARY_PRIMITIVES),
    *within("nn", _ACTIVATION_LAYERS),
)
def same_if_float(op: Operation) -> Value:
    x = op.tensor()
    return x.derived(x.shape, x.dtype if x.dtype in FLOATS else None)


@operator("nn.Identity")
def identity(op: Operation) -> Value:
    return op.get(0) or op.unknown_tensor()


@operator(*within("Tensor ndarray", "astype"), "ops.cast", "ops.Cast")
def cast(op: Operation) -> Value:
    x = op.tensor()
    if op.name.startswith("mindspore.ops") and x.role is Role.NUMPY:
        x = op.unknown_tensor()
    return x.derived(x.shape, dtype_of(op.get(1, "dtype")))


@operator(*within("Tensor", "float half int long bool"))
def cast_by_name(op: Operation) -> Value:
    names = {"float": "float32", "half": "float16", "int": "int32", "long": "int64", "bool": "bool"}
    x = op.tensor()
    return x.derived(x.shape, names[op.name.rpartition(".")[2]])


@operator("Tensor.asnumpy", "Tensor.numpy")
def to_numpy(op: Operation) -> Value:
    x = op.tensor()
    return Tensor(x.shape, x.dtype, role=Role.NUMPY)


def broadcast(op: Operation, left: Tensor, right: Tensor) -> Shape:
    if left.shape is None or right.shape is None:
        return None
    dims: list[Dim] = []
    for axis in range(-max(len(left.shape), len(right.shape)), 0):
        first, second = (t[axis] if -axis <= len(t) else 1 for t in (left.shape, right.shape))
        if first == 1 or second == 1:
            dims.append(second if first == 1 else first)
        elif first is None or second is None:
            known = second if first is None else first
            dims.append(known if isinstance(known, int) else None)
        else:
            dims.append(op.unify(left, len(left.shape) + axis, right, len(right.shape) + axis))
    return tuple(dims)


@operator(
    *within("ops Tensor mint np", _ARITHMETIC),
    *within("ops", "Add Sub Mul Maximum Minimum Pow"),
)
def arithmetic(op: Operation) -> Value:
    return _combined(op)


def _combined(op: Operation) -> Tensor:
    left, right = op.get(0, "input", "x"), op.get(1, "other", "y")
    if isinstance(left, Tensor) and isinstance(right, Tensor):
        leader = right if left.role is Role.NUMPY else left
        dtype = promoted(left.dtype, right.dtype)
        mixed_numpy = leader.role is Role.NUMPY and left.dtype != right.dtype
        return leader.derived(broadcast(op, left, right), None if mixed_numpy else dtype)
    for tensor, number in ((left, right), (right, left)):
        if isinstance(tensor, Tensor) and scalar_kind(number) in ("int", "float"):
            keeps = tensor.dtype in FLOATS
            return tensor.derived(tensor.shape, tensor.dtype if keeps else None)
    return op.unknown_tensor()


@operator(*within("ops Tensor mint np", _DIVISION), *within("ops", "Div RealDiv"))
def division(op: Operation) -> Value:
    result = _combined(op)
    return result.derived(result.shape, result.dtype if result.dtype in FLOATS else None)


@operator(
    *within("ops", _COMPARISON),
    *within("ops", "Equal NotEqual Greater GreaterEqual Less LessEqual"),
)
def comparison(op: Operation) -> Value:
    result = _combined(op)
    return result.derived(result.shape, "bool")


@operator("ops.where", "ops.select", "ops.Select")
def where(op: Operation) -> Value:
    condition, first, second = op.tensor(0), op.tensor(1), op.tensor(2)
    either = first.derived(broadcast(op, first, second), promoted(first.dtype, second.dtype))
    return either.derived(broadcast(op, condition, either))
