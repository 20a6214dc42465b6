# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.stem = nn.Conv2d(1, 8, 3)
        self.pool = nn.MaxPool2d(2)  # warning: MS727
        self.head = nn.Dense(8 * 7 * 7, 5)

    def construct(self, image):
        maps = self.pool(self.stem(image))
        return self.head(maps.view(maps.shape[0], -1))  # error: MS501 "1800 (8 × 15 × 15)"


print(Net()(ops.ones((2, 1, 16, 16))))
