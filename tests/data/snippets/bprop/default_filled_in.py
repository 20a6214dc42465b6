# releases: 2.0 2.7 2.8 2.10
import mindspore as ms
from mindspore import Tensor, nn

class Leak(nn.Cell):
    def construct(self, x, slope=0.5):
        return x * slope

    def bprop(self, x, out, dout):  # error[>=2.8]: MS101 "leaves out `slope`"
        return (dout, dout)


ms.grad(Leak())(Tensor([1.0]))
