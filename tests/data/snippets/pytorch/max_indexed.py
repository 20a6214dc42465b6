# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = Tensor(np.ones((2, 3), np.float32))
assert x.max(1)[0].shape == (2,)  # warning[2.0]: MS723
