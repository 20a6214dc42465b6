# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

from mindspore.nn import Relu  # error: MS701 "`ReLU`"

x = Tensor(np.ones((2, 3), np.float32))
print(Relu()(x))
