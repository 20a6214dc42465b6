# options: --device-target Ascend
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(nn.Dense(3, 2)(ops.ones((2, 3), ms.float16)))  # information: MS601 "on CPU"
