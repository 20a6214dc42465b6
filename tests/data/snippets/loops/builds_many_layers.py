import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

layers, width = [], 4
for depth in range(150):
    if depth % 50 == 49:
        layers.append(nn.Dense(width, width + 1))
        width += 1
    layers.append(nn.ReLU())
features = nn.SequentialCell(layers)(ops.ones((2, 4), ms.float32))
nn.Dense(6, 1)(features).asnumpy()  # error: MS501 "7"
