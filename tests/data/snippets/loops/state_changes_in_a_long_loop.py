import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


class Weighted(nn.Cell):
    def __init__(self):
        super().__init__()
        self.alpha = 1.0

    def construct(self, loss):
        return loss * self.alpha


net = Weighted()
for epoch in range(10_000):
    net.alpha = 1.0 / (epoch + 1)  # warning: MS313
    net(Tensor([2.0]))
