import mindspore as ms
from mindspore import nn, ops


class Square(nn.Cell):
    def construct(self, x):
        y = x * x
        return y.sum()

    def bprop(self, x, dout):
        return (2 * x * dout,)


print(ms.grad(Square())(ops.ones((2, 3), ms.float32)))
