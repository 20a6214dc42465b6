import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Velocity(nn.Cell):
    def __init__(self):
        super().__init__()
        self.previous = Tensor([0.0])

    def construct(self, position):
        moved = position - self.previous
        self.previous = position
        return moved


net = Velocity()
for position in (1.0, 2.0, 3.0):
    print(net(Tensor([position])))
