import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

from mindspore import mint  # error[2.0]: MS701 "it works in 2.3–2.10"

print(mint.add)
