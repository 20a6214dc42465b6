# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn, ops


class Square(nn.Cell):
    def construct(self, x):
        return x * x

    def bprop(self, incoming, x, y):  # warning: MS102 "(x, y, incoming)"
        return (2 * x * incoming,)


assert ms.grad(Square())(Tensor([3.0])) == 6
