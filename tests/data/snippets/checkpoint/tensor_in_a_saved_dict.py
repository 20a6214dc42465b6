import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Net(nn.Cell):
    def __init__(self, classes=2):
        super().__init__()
        self.body = nn.Dense(3, 4)
        self.norm = nn.BatchNorm1d(4)
        self.head = nn.Dense(4, classes)

    def construct(self, x):
        return self.head(self.norm(self.body(x)))


class Wrapper(nn.Cell):
    def __init__(self, net):
        super().__init__()
        self.net = net

    def construct(self, x):
        return self.net(x)


net = Net()
saved = {"body": net.body.weight, "step": Tensor(3)}
ms.save_checkpoint(saved, "net.ckpt")  # error[2.0]: MS875  # warning[2.10]: MS875 "silently"
