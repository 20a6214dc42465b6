import numpy as np

import mindspore as ms
from mindspore import Tensor, nn, ops

x = ops.ones((2, 3, 4))
print(x[None, ..., None, -4], x[5:], x[:, :9], x.sum()[None], x[x > 0], x[:, Tensor([[0], [2]])])
x[0] = ops.ones(4)
x[:, :, 0] = ops.ones((2, 1))
x[...] = ops.ones((1, 2, 3, 4))
x[5:] = ops.ones((7, 7))
x[x > 0] = ops.ones(24)
rows = Tensor([0, 9])
rows[1] = 1
print(x[rows])
table = np.zeros((2, 3))
table[0] = np.ones((1, 3))
first, *others = x.shape
top, bottom = x
if x.ndim == 4:
    batch, channels, height, width = x.shape
try:
    print(x[2])
except IndexError:
    pass
