import mindspore as ms
import numpy as np
from mindspore import Tensor, dataset, nn, ops

nn.Conv2d(3, 8, [3, 3])  # error: MS209
nn.MSELoss(reduction="average")  # error: MS705
ops.MatMul()(ops.ones((2, 3)), ops.ones((4, 5)))  # error: MS504
