# options: --device-target CPU
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(nn.Conv2d(1, 2, 3, data_format="NHWC"))  # error: MS707 "GPU"
