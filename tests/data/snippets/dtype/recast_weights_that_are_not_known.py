import random

import mindspore as ms
from mindspore import nn, ops

net = nn.Dense(3, 2)
for weight in random.sample(net.trainable_params(), 2):
    weight.set_dtype(ms.float64)
print(net(ops.ones((2, 3), ms.float64)))
