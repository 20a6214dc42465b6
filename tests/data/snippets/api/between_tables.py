# releases: 2.3.1
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(ms.mint)  # silent: MS701
print(ops.ResizeBilinear)  # silent: MS701
print(ops.nothing_like_it)  # warning: MS701 "2.3.1 has no table"
