import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

width = 4


def features():
    x = ops.ones((2, width), ms.float32)
    x = ops.relu(x)
    return x * 2


head = nn.Dense(4, 1)
for width in (4, 4, 5):
    head(features()).asnumpy()  # error: MS501
