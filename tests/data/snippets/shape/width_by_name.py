# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Block(nn.Cell):
    def __init__(self, narrow, wide):
        super().__init__()
        self.conv = nn.Conv2d(narrow, wide, 3)
        self.norm = nn.BatchNorm2d(narrow)

    def construct(self, x):
        return self.norm(self.conv(x))  # error: MS501 "takes 3 channels but gets 8"


print(nn.SequentialCell(Block(3, 8), Block(8, 8))(ops.ones((2, 3, 4, 4))))
