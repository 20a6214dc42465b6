import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

@ms.jit
def largest(x):
    return x.multiply(other=x)


print(largest(Tensor([1.0])))
