# run: no (the inputs come from a file)
import numpy as np
from mindspore import Tensor, nn, ops
from mindspore.ops import shape as extent

import loader

x, other = Tensor(np.ones((2, 4), np.float32)), loader.load()
_, width = other.shape
size = loader.option()
if width == 3:
    nn.Dense(3, 2)(x)  # information: MS501
if extent(other)[0] == 3:
    nn.Dense(5, 2)(x)  # information: MS501
if ops.rank(other) == 3:
    nn.Dense(6, 2)(x)  # information: MS501
if size:
    nn.Dense(7, 2)(x)  # error: MS501
if loader.option() == "shape":
    nn.Dense(8, 2)(x)  # error: MS501
if loader.option(  # not of the dtype
    1
):
    nn.Dense(9, 2)(x)  # error: MS501
