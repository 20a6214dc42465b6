import mindspore as ms
from mindspore import Tensor, nn


class Product(nn.Cell):
    def construct(self, a, b):
        return a * b

    def bprop(self, a, b, dout):
        return dout * b, dout * a


a = Tensor([1.0, 2.0], ms.float32)
b = Tensor([3.0, 4.0], ms.float32)
print(ms.grad(Product(), grad_position=(0, 1))(a, b))
