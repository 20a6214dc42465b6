import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

import compatibility

print(nn.Module, Tensor([1.0]).halved())
