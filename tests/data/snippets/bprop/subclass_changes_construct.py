import mindspore as ms
from mindspore import Tensor, nn

class Base(nn.Cell):
    def construct(self, a):
        return a * 2

    def bprop(self, a, out, dout):
        return (dout * 2,)


class Child(Base):
    def construct(self, a, b):  # error: MS101
        return a * b


ms.grad(Child())(Tensor([1.0]), Tensor([2.0]))
