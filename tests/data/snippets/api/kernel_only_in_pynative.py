# options: --device-target CPU
# releases: 2.10
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


@ms.jit
def halves(x):
    return x.chunk(2, dim=1)  # error: MS707 "with these arguments"


x = ops.ones((2, 4))
print(x.chunk(2, dim=1), halves(x))
