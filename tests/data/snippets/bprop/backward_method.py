# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn

class Flip(nn.Cell):
    def construct(self, x):
        return x * 1.0

    def backward(self, grad_output):  # warning: MS107
        return (-grad_output,)


assert ms.grad(Flip())(Tensor([1.0])) == -1
