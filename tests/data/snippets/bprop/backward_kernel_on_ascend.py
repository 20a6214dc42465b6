# options: --device-target Ascend
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(ms.grad(lambda x: ops.cholesky(x).sum())(ops.eye(2)))  # silent: MS112
