import mindspore as ms
from mindspore import Parameter, Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


class Grow(nn.Cell):
    def __init__(self):
        super().__init__()
        self.state = Parameter(Tensor([0.0]), name="state")

    def construct(self, x):
        self.state = ops.concat((x, x))  # error: MS302 "(2,)"
        return x + self.state


Grow()(Tensor([1.0]))
