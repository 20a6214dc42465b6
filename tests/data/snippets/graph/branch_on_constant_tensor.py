import mindspore as ms
from mindspore import Tensor

@ms.jit
def halved(x):
    if Tensor(0) < 3:
        x = x.astype(ms.float16)
    return x


halved(Tensor([1.0]))
