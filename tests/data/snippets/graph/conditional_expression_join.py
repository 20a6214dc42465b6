# fix: repairs
import mindspore as ms
from mindspore import Tensor

@ms.jit
def positive(x):
    return x + (x if x.sum() > 0 else 0.0)  # error: MS308


positive(Tensor([1.0]))
