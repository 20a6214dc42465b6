# releases: 2.12
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(ops.nothing_like_it)  # information: MS701
