import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(nn.MaxPool2d(2, 2, pad_mode="SAME"))
