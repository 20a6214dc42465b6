# fix: repairs
import mindspore as ms
from base import Binary


class Product(Binary):
    def bprop(self, a, b, dout):  # error: MS101
        return dout * b, dout * a


assert ms.grad(Product())(ms.Tensor([1.0]), ms.Tensor([3.0])) == 3
