import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


def stage():
    nn.Dense(3, 3)


print(nn.CellList([stage() for _ in range(2)]))  # error: MS357 "without a `return`"
