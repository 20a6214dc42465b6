# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(nn.Dense(3, 2).in_features)  # error: MS702 "did you mean `in_channels`"
