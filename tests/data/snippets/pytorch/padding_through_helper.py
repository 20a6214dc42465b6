# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

def pool(padding):
    return nn.AvgPool2d(3, 2, padding=padding)  # error: MS721 "valid"


print(pool(0), pool(1))
