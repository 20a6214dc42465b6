import mindspore as ms
from mindspore import Tensor, nn

class Twice(nn.Cell):
    def construct(self, x):
        return x * 2

    def bprop(self, x, out, dout, factor=2):  # error[2.0]: MS101
        return (dout * factor,)


ms.grad(Twice())(Tensor([1.0]))
