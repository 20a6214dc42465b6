# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = Tensor(np.ones((2, 3), np.float32))
print(x.max(1).reshape(-1, 1))  # error[2.10]: MS723
