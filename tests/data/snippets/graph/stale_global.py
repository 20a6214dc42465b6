import mindspore as ms
from mindspore import Tensor

scale = 1.0


@ms.jit
def scaled(x):
    return x * scale


scaled(Tensor([1.0]))
scale = 2.0  # warning: MS313
scaled(Tensor([1.0]))
