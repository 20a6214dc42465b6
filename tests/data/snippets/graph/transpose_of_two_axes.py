# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


@ms.jit
def heads(x):
    return x.transpose(1, 2)  # error: MS724


print(heads(ops.ones((2, 3, 4))).shape)
