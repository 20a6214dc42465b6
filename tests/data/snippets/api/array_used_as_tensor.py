import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(ops.ones((2, 3)).asnumpy().unsqueeze(0))  # error: MS710 "a NumPy array"
