# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = Tensor(np.ones((2, 3), np.float32))
print(ops.logsumexp(x, 1, keep_dims=True))  # error[2.10]: MS703 "keepdim"
