# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, dataset, nn, ops

width = 12 / 4
first = nn.Dense(3.0, 2)  # error: MS751 "refuses a float for `in_channels`; it takes an int"
second = nn.Dense(width, 2)  # error: MS751
third = nn.Dense(3, 2, has_bias=1)  # error: MS751 "it takes a bool"
optimizer = nn.Momentum(third.trainable_params(), 0.1, 0)  # error: MS751 "it takes a float"
