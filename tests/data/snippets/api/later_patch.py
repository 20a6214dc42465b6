# releases: 2.7.1
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = Tensor([1.0])
print(x.expand(2, 1))  # silent: MS704
print(ops.nothing_like_it)  # error: MS701
