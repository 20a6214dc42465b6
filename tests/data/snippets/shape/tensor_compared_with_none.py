import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


def head(x, skip):
    if skip != None:
        return nn.Dense(4, 1)(ops.cat((x, skip), 1))
    return nn.Dense(4, 1)(x)


print(head(ops.ones((1, 2)), ops.ones((1, 2))))
print(nn.Embedding(4, 2)(Tensor([1], ms.int16)))
