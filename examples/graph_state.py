"""A running mean that is kept in a plain attribute, in a network that is exported."""

import mindspore as ms
from mindspore import nn, ops


class Centre(nn.Cell):
    def __init__(self):
        super().__init__()
        self.mean = ops.zeros((3,))

    def construct(self, x):
        self.mean = 0.9 * self.mean + 0.1 * x.mean(0)
        return x - self.mean


ms.export(Centre(), ops.ones((4, 3)), file_name="centre", file_format="MINDIR")
