import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

x = ops.ones((2, 3))
halves = ops.split(ops.ones((4, 3)), 2)
assert (x + halves).shape == (2, 3)  # warning: MS710 "tuple of tensors"
