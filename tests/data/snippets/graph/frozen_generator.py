import mindspore as ms
import numpy as np
from mindspore import Tensor

generator = np.random.default_rng(0)


@ms.jit
def jitter(x):
    return x + Tensor(generator.random(1), ms.float32)  # warning: MS312


assert jitter(Tensor([0.0])) != jitter(Tensor([0.0]))
