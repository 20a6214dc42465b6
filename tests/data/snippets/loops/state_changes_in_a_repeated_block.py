import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


class Block(nn.Cell):
    def __init__(self):
        super().__init__()
        self.scale = 1.0
        self.act = nn.ReLU()

    def construct(self, x):
        x = self.act(x)
        return x * self.scale


blocks = [Block() for _ in range(6)]
unused = blocks.pop()
net = nn.SequentialCell(blocks)
net(Tensor([2.0]))
unused.scale = 2.0
unused(Tensor([2.0]))
blocks[4].scale = 0.5  # warning: MS313
net(Tensor([2.0]))
