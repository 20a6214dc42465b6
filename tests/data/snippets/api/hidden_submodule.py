# releases: 2.10
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(ms.profiler.mstx.range_start)
