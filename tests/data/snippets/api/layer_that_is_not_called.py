import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

shortcut = nn.Identity()
print(ops.ones((2, 3)) + shortcut)  # error: MS710 "`Identity` that is not called"
