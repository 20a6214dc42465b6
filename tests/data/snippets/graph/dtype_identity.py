# fix: repairs
import mindspore as ms
from mindspore import Tensor

@ms.jit
def as_float(x):
    return x if x.dtype is ms.float32 else x.astype(ms.float32)  # error[2.0]: MS306


as_float(Tensor([1.0]))
