# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn

class Base(nn.Cell):
    def construct(self, a, b):
        return a * b


class Child(Base):
    def bprop(self, a, dout):  # error: MS101 "2 inputs (a, b)"
        return dout * a, dout * a


ms.grad(Child())(Tensor([1.0]), Tensor([2.0]))
