import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = ops.ones((1, 2, 8, 8))
fitted = nn.MaxPool2d(2)  # information: MS727
print(nn.SequentialCell(fitted, nn.ReLU(), nn.Flatten(), nn.Dense(98, 2))(x))
before_a_mean = nn.MaxPool2d(2)  # warning: MS727
print(nn.Dense(2, 2)(before_a_mean(x).mean((2, 3))))
