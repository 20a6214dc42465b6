import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Twice(nn.Cell):
    def construct(self, x):
        return x * 2

    def bprop(self, *args):  # error: MS101
        return (args[-1] * 2,)


ms.grad(Twice())(Tensor([1.0]))
