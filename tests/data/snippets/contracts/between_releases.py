# releases: 2.3
import mindspore as ms
import numpy as np
from mindspore import Tensor, dataset, nn, ops

nn.Dense(3.0, 2)  # error: MS751 "not on 2.3"
