import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.pool = nn.MaxPool2d(2, 2)
        self.head = nn.Dense(8, 2)

    def construct(self, maps):
        return self.head(ops.flatten(self.pool(maps)))  # error: MS501 "gets 12"


net = Net()
net.set_inputs(Tensor(shape=[1, 2, None, 4], dtype=ms.float32))
print(net(ops.ones((1, 2, 7, 4))))
