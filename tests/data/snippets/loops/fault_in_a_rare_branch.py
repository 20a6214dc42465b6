import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

net = nn.Dense(4, 2)
for epoch in range(100):
    net(ops.relu(ops.ones((2, 4), ms.float32))).asnumpy()
    net(ops.relu(ops.ones((3, 4), ms.float32))).asnumpy()
    if epoch % 10 == 5:
        nn.Dense(3, 1)(net(ops.ones((2, 4), ms.float32))).asnumpy()  # error: MS501
