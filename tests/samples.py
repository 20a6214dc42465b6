"""Small programs with one fault each."""

# MS101 on line 8, an error with a safe fix.
FAULTY = """\
import mindspore as ms


class Product(ms.nn.Cell):
    def construct(self, a, b):
        return a * b

    def bprop(self, a, b, dout):
        return dout * b, dout * a


print(ms.grad(Product())(ms.Tensor([1.0]), ms.Tensor([3.0])))
"""
REPAIRED = FAULTY.replace("b, dout):", "b, out, dout):")

# MS102 on line 8, a warning with an unsafe fix.
SWAPPED = """\
import mindspore as ms


class Square(ms.nn.Cell):
    def construct(self, x):
        return x * x

    def bprop(self, dout, x, out):
        return (2 * x * dout,)


print(ms.grad(Square())(ms.Tensor([3.0])))
"""

# MS209 on line 3, an error with a safe fix.
ONE_LINER = """\
from mindspore import nn

norm = nn.LayerNorm(4)
"""

# MS103 on line 9: an error in graph mode, and information while the mode is not known.
MODE_DEPENDENT = """\
import mindspore as ms


class Damped(ms.nn.Cell):
    def construct(self, x):
        return x + 1

    def bprop(self, x, out, dout):
        return dout * 0.25
"""

# MS301, an error on 2.0 in graph mode. Its fix adds an import.
STATEFUL = """\
from mindspore import Tensor, nn


class Velocity(nn.Cell):
    def __init__(self):
        super().__init__()
        self.previous = Tensor([0.0])

    def construct(self, position):
        self.previous = position - self.previous
        return self.previous


print(Velocity()(Tensor([1.0])))
"""
