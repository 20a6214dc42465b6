# options: --device-target Ascend
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = Tensor(np.ones((2, 3), np.float32))
print(ops.einsum("ij->ji", x))  # warning: MS707 "not for Ascend"
print(ops.LRN()(x.reshape(1, 1, 2, 3)))  # information[2.10]: MS707
print(ms.dataset.vision.CenterCrop(2))  # silent: MS707
