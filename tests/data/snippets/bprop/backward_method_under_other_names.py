# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn, ops


class Flip(nn.Cell):
    """As PyTorch's Function.backward."""

    def construct(self, x):
        return x * 1.0

    def backward(self, a, b, c):  # warning: MS107
        return (-c,)


assert ms.grad(Flip())(Tensor([1.0])) == -1
