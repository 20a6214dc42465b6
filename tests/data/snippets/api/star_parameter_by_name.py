# releases: 2.10
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

assert ops.ones((1, 2, 1)).squeeze(axis=2).shape == (1, 2)
assert ops.ones((2, 3)).view(shape=(3, 2)).permute(dims=(1, 0)).shape == (2, 3)
