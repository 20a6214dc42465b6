# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

from mindspore.common import initializer

print(initializer("ones", (2, 3), ms.float32).shape)  # error: MS709 "is a module"
