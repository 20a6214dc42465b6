import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

def clip(x):
    return np.clip(x, 0, 1)


op = ops.Custom(clip, lambda s: s, lambda t: t, "pyfunc")
ms.grad(lambda x: x * ops.stop_gradient(op(x)))(Tensor([1.0]))
