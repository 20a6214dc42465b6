import mindspore as ms
from mindspore import Tensor

@ms.jit
def clipped(x):
    if not (x > 0).all():  # error: MS308
        x = x.astype(ms.int32)
    return x


clipped(Tensor([1.0]))
