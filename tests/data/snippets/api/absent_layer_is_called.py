import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Block(nn.Cell):
    def __init__(self, downsample=None):
        super().__init__()
        self.downsample = downsample

    def construct(self, x):
        return x + self.downsample(x)  # error: MS709 "is None here"


print(Block()(ops.ones((2, 3))))
