import sys

import mindspore as ms
from mindspore import Tensor, ops

kind = sys.stdin.readline()


def activate(x):
    if kind == "step":
        x = ops.heaviside(x, x)  # warning: MS112
    return x.sum()


print(ms.grad(activate)(Tensor([1.0, 2.0])))
