"""Boxes and regions, as object detectors use them."""

from __future__ import annotations

from msls.operators.registry import Operation, dims_of, operator, within
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import Dim
from msls.values.objects import items_of
from msls.values.plain import TupleValue, as_dim
from msls.values.tensors import Tensor


def _count(op: Operation, boxes: Tensor, width: int) -> Dim:
    """Of boxes that are the rows of a matrix."""
    shape = op.require_rank(boxes, 2)
    if shape is not None:
        op.require_equal(boxes, -1, width, None)
    return shape[0] if shape else None


@operator("ops.IOU", "ops.iou")
def overlaps(op: Operation) -> Value:
    anchors, truths = op.tensor(0, "anchor_boxes"), op.tensor(1, "gt_boxes")
    return anchors.derived((_count(op, truths, 4), _count(op, anchors, 4)))


@operator(*within("ops", "BoundingBoxEncode BoundingBoxDecode"))
@operator(*within("ops", "bounding_box_encode bounding_box_decode"))
def recoded_boxes(op: Operation) -> Value:
    boxes = op.tensor(0, "anchor_box")
    return boxes.derived((_count(op, boxes, 4), 4))


@operator("ops.CheckValid")
def valid_boxes(op: Operation) -> Value:
    boxes = op.tensor(0, "bboxes")
    return boxes.derived((_count(op, boxes, 4),), "bool")


@operator("ops.NMSWithMask")
def suppression(op: Operation) -> Value:
    boxes = op.tensor(0, "bboxes")
    count = (op.require_rank(boxes, 2) or (None,))[0]
    kept = boxes.derived((count, 5 if boxes.last_size == 5 else None))
    return TupleValue((kept, boxes.derived((count,), "int32"), boxes.derived((count,), "bool")))


@operator("ops.ROIAlign")
def aligned_regions(op: Operation) -> Value:
    maps, regions = op.tensor(0, "features"), op.tensor(1, "rois")
    count = (op.require_rank(regions, 2) or (None,))[0]
    channels = maps.shape[1] if maps.shape and len(maps.shape) == 4 else None
    sizes = (as_dim(op.setting(name)) for name in ("pooled_height", "pooled_width"))
    return maps.derived((count, channels, *sizes))


@operator("ops.CropAndResize", "ops.crop_and_resize")
def cropped_regions(op: Operation) -> Value:
    images, boxes = op.tensor(0, "image", "x"), op.tensor(1, "boxes")
    sizes = dims_of(items_of(op.get(3, "crop_size")) or (UNKNOWN, UNKNOWN))
    return images.derived((boxes.length, *sizes, images.last_size), "float32")


@operator("ops.RandomChoiceWithMask")
def sampled_positions(op: Operation) -> Value:
    mask, count = op.tensor(), as_dim(op.setting("count"))
    rank = None if mask.shape is None else len(mask.shape)
    return TupleValue((mask.derived((count, rank), "int32"), mask.derived((count,), "bool")))


@operator(*within("ops mint.nn.functional", "grid_sample"))
def sampled_grid(op: Operation) -> Value:
    x, grid = op.tensor(), op.tensor(1, "grid")
    if not x.shape or not op.require_rank(x, 4, 5) or not op.require_rank(grid, len(x.shape)):
        return x.derived(None)
    op.require_equal(grid, -1, len(x.shape) - 2, None)
    return x.derived((*x.shape[:2], *(grid.shape or (None,) * len(x.shape))[1:-1]))
