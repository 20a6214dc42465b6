import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

conv = nn.Conv2d(3, 4, 1)
if conv.has_bias:
    print(conv.bias.shape)
if conv.bias is not None:
    print(conv.bias.shape)
conv.bias.set_data(ops.zeros(4))  # error: MS710 "`conv.bias` is None"
