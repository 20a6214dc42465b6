import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(ops.ones((4, 2, 3)) @ Tensor(np.eye(3)))  # error[>=2.7]: MS602
