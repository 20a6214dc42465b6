import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x, kernel = ops.ones((1, 4, 5, 5)), ops.ones((4, 1, 3, 3))
print(ops.conv2d(x, kernel, group=4))  # error: MS703
