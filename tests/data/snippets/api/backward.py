import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = Tensor(np.ones((2, 3), np.float32))
x.sum().backward()  # error: MS702 "value_and_grad"
