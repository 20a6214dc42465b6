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


ms.save_checkpoint(Net(9), "net.ckpt")
weights = ms.load_checkpoint("net.ckpt", specify_prefix="head.weight")
weights["head.weight"] = weights["head.weight"][:2]
ms.load_param_into_net(Net(), weights)  # error: MS874 "`head.weight` is a Tensor"
