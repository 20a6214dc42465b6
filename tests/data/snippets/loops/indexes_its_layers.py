import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

layers = nn.CellList([nn.Dense(4, 5 if depth == 70 else 4) for depth in range(100)])
x = ops.ones((2, 4), ms.float32)
for depth in range(100):
    x = layers[depth](x)  # error: MS501
x.asnumpy()
