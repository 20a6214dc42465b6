# options: --device-target CPU
# releases: 2.10
import mindspore as ms
import numpy as np
from mindspore import Tensor, dataset, nn, ops

mask = Tensor(np.ones((2, 2), np.bool_))
print(ops.MatMul()(mask, mask))  # error: MS754 "on the CPU"
