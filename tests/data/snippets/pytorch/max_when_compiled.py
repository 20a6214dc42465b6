import mindspore as ms
import numpy as np
from mindspore import Tensor


@ms.jit
def peaks(x):
    return x.max(1).reshape(-1, 1)


assert peaks(Tensor(np.ones((2, 3), np.float32))).shape == (2, 1)
