import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

nn.Module = nn.Cell
Tensor.halved = lambda self: self / 2
