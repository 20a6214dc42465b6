import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Weighted(nn.Cell):
    def __init__(self):
        super().__init__()
        self.alpha = 1.0

    def construct(self, x):
        return x * self.alpha


net = Weighted()
net.alpha = 2.0
net(Tensor([1.0]))
net.alpha = 3.0
assert net(Tensor([1.0, 1.0]))[0] == 3
