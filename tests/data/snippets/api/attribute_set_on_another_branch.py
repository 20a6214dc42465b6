import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Block(nn.Cell):
    def __init__(self, width, project=False):
        super().__init__()
        if project:
            self.shortcut = nn.Dense(width, width)

    def construct(self, x):
        return x + self.shortcut(x)  # error: MS714 "has not been set"


print(Block(3)(ops.ones((2, 3))))
