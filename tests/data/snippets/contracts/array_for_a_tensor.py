# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, dataset, nn, ops

data = np.ones((2, 3), np.float32)
print(ops.relu(data))  # error: MS751 "refuses a NumPy array"
print(nn.ReLU()(data))  # error: MS751
