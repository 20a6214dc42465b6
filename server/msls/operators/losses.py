"""Losses: which labels go with which logits."""

from __future__ import annotations

from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.dtypes import FLOATS, HALF_PRECISION, INTEGERS
from msls.operators.elementwise import broadcast
from msls.operators.facts import LabelsRefused, LossBroadcast, Use
from msls.operators.registry import Operation, operator, replaced, within
from msls.operators.subscripts import require_positions
from msls.values.base import Value
from msls.values.dimensions import Shape, product, shapes_differ
from msls.values.plain import Const, TupleValue, as_int, as_str
from msls.values.tensors import Tensor


def _inputs(op: Operation) -> tuple[Tensor, Tensor]:
    return op.tensor(0, "logits", "input", "inputs"), op.tensor(1, "labels", "label", "target")


def _reduced(op: Operation, logits: Tensor, unreduced: Shape) -> Tensor:
    # Each function has `reduction` in a place of its own.
    others = () if op.settings else op.call.positional[2:]
    named = next(filter(None, map(as_str, others)), None)
    is_sure = all(isinstance(other, (Tensor, Const)) for other in others)
    reduction = named or as_str(op.get(None, "reduction") or Const("mean")) if is_sure else None
    shape = (
        ()
        if reduction in ("mean", "sum", "batchmean")
        else unreduced
        if reduction == "none"
        else None
    )
    labels = _inputs(op)[1]
    is_plain = logits.dtype == "float32" and labels.dtype in ("float32", *INTEGERS)
    return logits.derived(shape, "float32" if is_plain else None)


def _require_labels(op: Operation, logits: Tensor, labels: Tensor, needed: Shape) -> None:
    if labels.shape is not None and needed is not None and shapes_differ(labels.shape, needed):
        op.emit(LabelsRefused(op, logits, labels, needed))


def _require_classes(op: Operation, logits: Tensor, labels: Tensor) -> None:
    """A label that is ignored may be any number."""
    ignored = as_int(op.get(3, "ignore_index") or Const(-100))
    if ignored is not None and ignored < 0 and labels.dtype in INTEGERS:
        require_positions(op, logits, 1, labels, ALWAYS_RAISES)


def _without_classes(logits: Tensor) -> Shape:
    return replaced(logits.shape, 1) if logits.shape and len(logits.shape) > 1 else None


@operator(
    *within("nn mint.nn", "MSELoss L1Loss HuberLoss MAELoss RMSELoss"),
    *within("ops mint.nn.functional", "mse_loss l1_loss huber_loss"),
)
def distance(op: Operation) -> Value:
    logits, labels = _inputs(op)
    grid = broadcast(op, logits, labels)
    if grid and logits.shape and labels.shape and len(logits.shape) != len(labels.shape):
        sizes = [product(shape) for shape in (logits.shape, labels.shape, grid)]
        if None not in sizes and sizes[0] == sizes[1] != sizes[2]:
            op.emit(LossBroadcast(op, logits, labels, grid))
    return _reduced(op, logits, grid)


@operator(
    *within("nn", "BCELoss BCEWithLogitsLoss SmoothL1Loss"),
    *within("ops", "SmoothL1Loss BinaryCrossEntropy"),
    *within("ops", "binary_cross_entropy binary_cross_entropy_with_logits"),
)
def pairwise(op: Operation) -> Tensor:
    logits, labels = _inputs(op)
    _require_labels(op, logits, labels, logits.shape)
    op.require_dtype(
        labels,
        Use.LABELS,
        logits.dtype or "float32",
        "float32",
        *HALF_PRECISION,
        *(() if logits.dtype else FLOATS),
    )
    return _reduced(op, logits, logits.shape)


@operator("ops.SigmoidCrossEntropyWithLogits")
def pairwise_unreduced(op: Operation) -> Value:
    logits, labels = _inputs(op)
    _require_labels(op, logits, labels, logits.shape)
    return logits.alike()


@operator("ops.SoftmaxCrossEntropyWithLogits")
def loss_and_gradient(op: Operation) -> Value:
    logits, labels = _inputs(op)
    if logits.shape is None or logits.shape != labels.shape:
        return TupleValue((logits.derived((None,)), logits.derived((None, None))))
    return TupleValue((logits.derived(logits.shape[:1]), logits.alike()))


@operator("ops.L2Loss")
def half_the_squares(op: Operation) -> Value:
    return op.tensor().derived(())


@operator("nn.SSIM", "nn.PSNR", "nn.MSSSIM")
def of_each_image(op: Operation) -> Value:
    images = op.tensor(0, "img1")
    return images.derived((images.length,), "float32" if images.dtype == "float32" else None)


@operator("ops.smooth_l1_loss")
def pairwise_with_own_default(op: Operation) -> Value:
    """Unlike the others, it does not take the mean by default."""
    loss = pairwise(op)
    return loss if "reduction" in op.call.keywords else loss.derived(None)


@operator("nn.CrossEntropyLoss", "ops.cross_entropy")
def cross_entropy(op: Operation) -> Value:
    """Labels are classes, or probabilities in the shape of the logits."""
    logits, labels = _inputs(op)
    classes = _without_classes(logits)
    is_layer = op.traits.is_layer
    if labels.dtype in INTEGERS and is_layer:
        op.require_dtype(labels, Use.LABELS, "int32")
    if logits.shape is not None and labels.shape is not None and classes is not None:
        _require_classes(op, logits, labels)
        may_be_probabilities = not shapes_differ(labels.shape, logits.shape) and not (
            is_layer and labels.dtype in INTEGERS
        )
        # The function, unlike the layer, broadcasts probabilities and takes a column of classes.
        may_broadcast = not is_layer and labels.shape[-1:] in ((1,), logits.shape[-1:])
        # Later releases also take a row of them.
        may_broadcast |= not is_layer and labels.shape == (1, *classes) and len(classes) == 1
        if (
            not shapes_differ(labels.shape, classes)
            and labels.dtype in FLOATS
            and not may_broadcast
        ):
            op.require_dtype(labels, Use.LABELS, "int32")
        elif not (may_be_probabilities or may_broadcast):
            _require_labels(op, logits, labels, classes)
    elif labels.shape is None and logits.shape is not None and logits.shape[2:] == (1, 1):
        op.emit(LabelsRefused(op, logits, labels, None, is_sure=False))
    return _reduced(op, logits, classes)


@operator("nn.NLLLoss", "ops.nll_loss")
def negative_likelihood(op: Operation) -> Value:
    logits, labels = _inputs(op)
    op.require_dtype(labels, Use.LABELS, "int32", "int64")
    if _without_classes(logits):
        _require_classes(op, logits, labels)
    if labels.shape is not None and 1 not in (*labels.shape[:1], *labels.shape[-1:]):
        _require_labels(op, logits, labels, _without_classes(logits))
    return _reduced(op, logits, None)


@operator("nn.SoftmaxCrossEntropyWithLogits")
def softmax_cross_entropy(op: Operation) -> Value:
    logits, labels = _inputs(op)
    is_sparse = op.flag(None, "sparse")
    if is_sparse:
        op.require_dtype(labels, Use.LABELS, "int32", *INTEGERS)
    # This form has an operator of its own, which takes the classes on the last axis of any rank.
    is_fused = is_sparse is not False and as_str(op.setting("reduction")) in ("mean", None)
    if is_fused and (logits.shape is None or len(logits.shape) > 2):
        if (
            logits.shape
            and labels.shape is not None
            and shapes_differ(labels.shape, logits.shape[:-1])
        ):
            op.emit(LabelsRefused(op, logits, labels, None))
        elif logits.shape and labels.shape is None and logits.shape[2:] == (1, 1):
            op.emit(LabelsRefused(op, logits, labels, None, is_sure=False))
    elif logits.shape is not None and len(logits.shape) != 2:
        op.emit(LabelsRefused(op, logits, labels, None))
    elif is_sparse is not None:
        rows, classes = logits.shape or (None, logits.last)
        _require_labels(op, logits, labels, (rows,) if is_sparse else (rows, classes))
    return _reduced(op, logits, logits.shape and logits.shape[:1])


@operator(
    *within("mint.nn", "CrossEntropyLoss NLLLoss BCELoss BCEWithLogitsLoss SmoothL1Loss"),
    "mint.nn.cross_entropy",
    "ops.kl_div",
    *within("nn", "KLDivLoss CosineEmbeddingLoss MarginRankingLoss SoftMarginLoss"),
    *within("mint.nn.functional", "nll_loss binary_cross_entropy_with_logits"),
)
def other_loss(op: Operation) -> Value:
    return _reduced(op, _inputs(op)[0], None)
