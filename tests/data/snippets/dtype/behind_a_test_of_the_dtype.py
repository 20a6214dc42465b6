import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


def f(x):
    if x.dtype != ms.float32:
        x = x.astype(ms.float32)
    return nn.Dense(2, 2)(x)


def g(x, i):
    if not ops.is_floating_point(i):
        return ops.gather(x, i, 0)


def h(x, i):
    if i.dtype in (ms.int32, ms.int64):
        return ops.gather(x, i, 0)


def k(x, i):
    if not i.is_floating_point():
        return ops.gather(x, i, 0)


print(f(Tensor(np.ones((1, 2)))))
x = ops.ones((2,))
g(x, x)
h(x, x)
k(x, x)
