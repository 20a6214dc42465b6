import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

net, count = nn.Dense(4, 4), 0
while count < 50:
    net(ops.relu(net(ops.ones((2, 4), ms.float32))))
    count += 1
nn.Dense(50, 1)(ops.ones((2, count), ms.float32)).asnumpy()
