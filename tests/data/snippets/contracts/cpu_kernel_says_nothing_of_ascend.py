# options: --device-target Ascend
# releases: 2.10
import mindspore as ms
import numpy as np
from mindspore import Tensor, dataset, nn, ops

mask = Tensor(np.ones((2, 2), np.bool_))
print(ops.MatMul()(mask, mask))  # silent: MS754
