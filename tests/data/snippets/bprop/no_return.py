# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn

class Twice(nn.Cell):
    def construct(self, x):
        return x * 2

    def bprop(self, x, out, dout):  # error: MS103
        dx = dout * 2


ms.grad(Twice())(Tensor([1.0]))
