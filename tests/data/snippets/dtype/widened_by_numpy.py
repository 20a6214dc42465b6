# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

MEAN = np.array([0.5, 0.4, 0.3]).reshape(1, 3, 1, 1)
image = Tensor(np.zeros((1, 3, 6, 6), np.float32) - MEAN)
print(nn.Conv2d(3, 4, 3)(image))  # error: MS601 "gets float64"
