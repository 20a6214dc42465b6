# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = Tensor(np.ones((2, 3), np.float32))
print(x.size()[0], x.shape(1))  # error: MS722
