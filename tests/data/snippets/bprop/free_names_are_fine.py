import mindspore as ms
from mindspore import Tensor, nn

class Update(nn.Cell):
    def construct(self, grad, weight):
        return grad * weight

    def bprop(self, grad, weight, y, g):
        return g * weight, g * grad


class Renamed(nn.Cell):
    def construct(self, a, b):
        return a * b

    def bprop(self, first, second, result, dy):
        return dy * second, dy * first


ms.grad(Update())(Tensor([1.0]), Tensor([2.0]))
ms.grad(Renamed())(Tensor([1.0]), Tensor([2.0]))
