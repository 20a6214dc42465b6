import mindspore as ms
from mindspore import Tensor, ops

block = ops.ones((3, 2, 3), ms.float32)
print(ops.Slice()(block, Tensor([0, 1, 0]), Tensor([2, 1, 2])).shape)  # silent: MS753
