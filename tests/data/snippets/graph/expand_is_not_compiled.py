# releases: 2.10
# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


@ms.jit
def tiled(x):
    return x.expand(2, 3)  # error: MS320 "broadcast_to"


row = ops.ones((1, 3))
print(row.expand(2, 3), tiled(row))
