import mindspore as ms
from mindspore import ops

boxes = ops.ones((3, 4))
print(ops.IOU()(boxes, ops.ones((5, 4))))
print(ops.IOU()(boxes[None], boxes))  # error: MS753
