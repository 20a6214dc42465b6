# options: --device-target CPU
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(ms.Parameter(Tensor([1.0]), "w").clone())
