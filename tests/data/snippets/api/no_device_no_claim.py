import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = Tensor(np.ones((2, 3), np.float32))


def unused():
    return ops.einsum("ij->ji", x)  # silent: MS707
