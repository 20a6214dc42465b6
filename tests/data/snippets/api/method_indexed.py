# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(ops.ones((2, 3)).reshape[3, 2])  # error: MS710 "not called"
