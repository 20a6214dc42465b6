# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn


class Product(nn.Cell):
    def construct(self, a, b):
        return a * b

    def bprop(self, a, b, dout):  # error: MS101
        return dout * b, dout * a


assert ms.grad(Product())(Tensor([1.0]), Tensor([3.0])) == 3
