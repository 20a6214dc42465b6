import mindspore as ms
from mindspore import Tensor, nn, ops


class Double(nn.Cell):
    def construct(self, x):
        return x * 2

    def bprop(self, x, dy, result):
        return (2 * result,)


assert ms.grad(Double())(Tensor([3.0])) == 2
