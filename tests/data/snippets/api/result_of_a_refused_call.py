# releases: 2.10
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = ops.ones((1, 1, 2, 2))
resized = ops.ResizeBilinear(size=(4, 4))(x)  # error: MS701
gated = x * ops.Sigmoid(x)  # error: MS706
scores = nn.Dense(4, 2)(nn.Flatten(x))  # error: MS706
