import mindspore as ms
from mindspore import nn, ops

class Twice(nn.Cell):
    def construct(self, x):
        return x * 2

    def bprop(self, x, out, dout):
        return (dout.sum(axis=1),)  # warning[2.0]: MS105  # error[>=2.7]: MS105 "(2,)"


ms.grad(Twice())(ops.ones((2, 3), ms.float32))
