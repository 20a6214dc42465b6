# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn, ops

class Exp(nn.Cell):
    def construct(self, x):
        return ops.exp(x)

    def bprop(self, x, dout, out):  # warning: MS102
        return (dout * out + 0 * out,)


ms.grad(Exp())(Tensor([1.0]))
