# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = Tensor(np.ones((2, 3), np.float32))
assert x.transpose(0, 1).shape == (3, 2)  # warning[2.0]: MS724
assert x.transpose(1, 0).shape == (3, 2)
