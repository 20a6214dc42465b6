import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

s = nn.SequentialCell()
s.feature = nn.Dense(3, 5)
s.append(nn.Dense(5, 2))
print(s(ops.ones((1, 3))).shape)
