# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

net = nn.Dense(3, 2, bias=False)  # error: MS703 "has_bias"
print(nn.Adam(net.trainable_params(), lr=0.1))  # error: MS703 "learning_rate"
