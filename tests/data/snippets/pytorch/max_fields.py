# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = Tensor(np.ones((2, 3), np.float32))
print(ops.max(x, 1).indices)  # error: MS723
