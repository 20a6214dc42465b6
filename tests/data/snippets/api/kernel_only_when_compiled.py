# options: --device-target CPU --mode graph
# releases: 2.10
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(ms.mint.nn.ZeroPad2d(1)(ops.ones((1, 1, 2, 2))).shape)
