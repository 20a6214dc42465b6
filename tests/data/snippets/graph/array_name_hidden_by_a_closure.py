import numpy as np
import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


table = np.ones((2, 2), np.float32)


def scaler(table):
    @ms.jit
    def scale(x):
        return x * table  # silent: MS315

    return scale


print(scaler(2.0)(Tensor([1.0])))
