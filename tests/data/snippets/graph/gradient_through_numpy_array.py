import mindspore as ms
import numpy as np
from mindspore import Tensor

def loss(x):
    return Tensor(np.array(x * x)).sum()  # warning: MS316


assert ms.grad(loss)(Tensor([1.0])) == 2
