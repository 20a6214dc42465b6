# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(nn.Conv2d(3, 8, 3, padding="same"))  # error: MS721
