# fix: repairs
import mindspore as ms
from mindspore import Tensor

@ms.jit
def scaled(x):
    import math  # error: MS303
    return x * math.pi


scaled(Tensor([1.0]))
