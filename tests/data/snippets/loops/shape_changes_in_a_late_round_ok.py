import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

narrow, widen, wide = nn.Dense(3, 3), nn.Dense(3, 4), nn.Dense(4, 4)
x = ops.ones((2, 3), ms.float32)
for step in range(400):
    if step < 150:
        x = narrow(x)
    elif step == 150:
        x = widen(x)
    else:
        x = wide(x)
nn.Dense(4, 1)(x).asnumpy()
