# options: --device-target CPU
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(ms.grad(lambda x: ops.cholesky(x).sum())(ops.eye(2)))  # error: MS112 "on the CPU"
