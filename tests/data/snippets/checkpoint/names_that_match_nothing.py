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


# fix: repairs
ms.save_checkpoint(Net(), "bare.ckpt")
ms.save_checkpoint(Wrapper(Net()), "wrapped.ckpt")
bare, wrapped = ms.load_checkpoint("bare.ckpt"), ms.load_checkpoint("wrapped.ckpt")
ms.load_param_into_net(Wrapper(Net()), bare)  # warning: MS873 "add the prefix `net.`"
ms.load_param_into_net(Net(), wrapped, True)  # warning: MS873 "drop the prefix `net.`"
ms.load_param_into_net(nn.SequentialCell(Net()), wrapped)  # warning: MS873 "`net.` with `0.`"
