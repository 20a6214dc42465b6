import mindspore as ms
from mindspore import Tensor

@ms.jit
def same(x):
    if x.sum() > 0:
        spare = x
    else:
        spare = 0
    return x


same(Tensor([1.0]))
