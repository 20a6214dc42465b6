import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

data = np.ones((1000, 8), np.float32)
net = nn.Dense(8, 4)
offsets = ops.ones((32, 4), ms.float32)
for start in range(0, 1000, 32):
    batch = Tensor(data[start : start + 32])
    hidden = net(batch)
    hidden = ops.relu(hidden)
    total = hidden + offsets  # error: MS503
    print(total.asnumpy().sum())
