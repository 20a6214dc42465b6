# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

from mindspore.dataset.vision import c_transforms as vision  # error[2.10]: MS701

print(vision.HWC2CHW())
