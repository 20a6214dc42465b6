import os

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

k = 1


@ms.jit
def f(x):
    return x + k


f(Tensor([1.0]))
k = 2


@ms.jit
def f(x):
    return x * k


assert f(Tensor([2.0])) == 4

k = 1


@ms.jit
def f(x):
    return x + k


f(Tensor([1.0]))
k = 2
assert f(Tensor([2.0, 2.0]))[0] == 4

ms.set_context(mode=ms.GRAPH_MODE)


class N(nn.Cell):
    def __init__(self):
        super().__init__()
        self.a = 1.0

    def construct(self, x):
        return x * self.a


n = N()
x = ops.ones((1,))
n(x)
n.a = 2.0
n.a = 1.0
print(n(x))

ms.set_context(mode=ms.GRAPH_MODE)


class N(nn.Cell):
    def __init__(self):
        super().__init__()
        self.a = 1.0

    def construct(self, x):
        return x * self.a


x = ops.ones((1,))
for i in range(int(os.environ.get("N", 2))):
    n = N()
    n(x)
    n.a = np.random.rand()

ms.set_context(mode=ms.GRAPH_MODE)


class N(nn.Cell):
    def __init__(self):
        super().__init__()
        self.a = 1

    def construct(self, x):
        return x * self.a


n = N()
n(ops.ones((1,)))
n.a = 2
assert n(ops.ones((1,), ms.int32)) == 2
