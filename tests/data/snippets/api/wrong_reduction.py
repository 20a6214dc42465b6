# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(nn.MSELoss(reduction="avg"))  # error: MS705
