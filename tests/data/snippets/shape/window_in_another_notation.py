# fix: repairs
import numpy as np
from mindspore import Tensor, nn

pool = nn.AvgPool2d(0x7, 1)
print(pool(Tensor(np.ones((1, 1, 4, 4), np.float32))))  # error: MS509
