# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

RATE = 0.0
print(nn.Dropout(RATE))  # error: MS725 "cannot be 0"
