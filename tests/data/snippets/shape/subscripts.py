import numpy as np

import mindspore as ms
from mindspore import Tensor, nn, ops

x = ops.ones((2, 3, 4))
print(x[0, 0, 0, 0])  # error: MS517 "indexes 4 axes"
print(x.sum()[0])  # error: MS517 "has no axes"
print(x[:, -4])  # error: MS518 "axis 1"
print(x[..., [0, 4]])  # error: MS518 "index 4"
print(x.shape[3])  # error: MS518 "shape (2, 3, 4)"
print(x[:, : 3 / 2])  # error: MS605
print(x[ops.zeros(2)])  # error: MS604
print(x[np.arange(2)])  # warning: MS605 "NumPy array"
print(x[ops.ones(3) > 0])  # error: MS525 "mask"
print(x[Tensor([0, 2])])  # warning: MS518 "raises on CPU"
x[0] = ops.ones((4, 3))  # error: MS519 "has shape (3, 4)"
x[0, 0] = [1, 2]  # error: MS519
x[0] = ops.ones((1, 3, 4))  # warning: MS519 "raises on CPU"
