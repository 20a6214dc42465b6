import mindspore as ms
import numpy as np
from mindspore import Tensor, dataset, nn, ops

net = nn.Dense(3, 2)
optimizer = nn.Adam(net)  # error: MS751 "refuses a Cell for `params`"
