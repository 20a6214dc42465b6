# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(nn.Conv2d(3, 8, 3, 1, 1))  # error: MS721 "is `pad_mode`"
