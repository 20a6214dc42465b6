import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Block(nn.Cell):
    def construct(self, x):
        x = ops.relu(x)


x = ops.ones((2, 3))
out = Block()(x)
print(out.mean())  # error: MS710 "`out` is None"
print(out + x)  # error: MS710 "`+`"
