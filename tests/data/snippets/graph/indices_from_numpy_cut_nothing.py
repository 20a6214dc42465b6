import mindspore as ms
import numpy as np
from mindspore import Tensor

def loss(x):
    best = int(np.argmax(x.asnumpy()))
    return x[best] * 2


ms.grad(loss)(Tensor([1.0, 2.0]))
