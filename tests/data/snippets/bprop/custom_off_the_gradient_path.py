import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

def clip(x):
    return np.clip(x, 0, 1)


op = ops.Custom(clip, lambda s: s, lambda t: t, "pyfunc")  # error[2.0]: MS107
ms.grad(lambda x, mask: x * op(mask))(Tensor([1.0]), Tensor([1.0]))
