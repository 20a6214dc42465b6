# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

ms.set_context(device_target="cpu")  # error: MS705
