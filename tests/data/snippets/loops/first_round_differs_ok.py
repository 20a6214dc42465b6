import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

first, rest = nn.Dense(3, 4), nn.Dense(4, 4)
x = ops.ones((2, 3), ms.float32)
for step in range(100):
    if step == 0:
        x = first(x)
    else:
        x = rest(x)
    if step > 1000:
        first(x)
nn.Dense(4, 1)(x).asnumpy()
