import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = ops.ones((2, 3))
print(nn.SequentialCell(nn.ReLU())(x, x))  # error: MS357 "one input"
