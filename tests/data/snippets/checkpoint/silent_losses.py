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


ms.save_checkpoint(Net(), "net.ckpt")
weights = ms.load_checkpoint("net.ckpt")
renamed = {name.replace("head", "fc"): each for name, each in weights.items()}
ms.load_param_into_net(Net(), renamed)  # warning: MS873 "such as `fc.weight`"
ported = {name.replace("gamma", "weight"): each for name, each in weights.items()}
ms.load_param_into_net(Net(), ported)  # warning: MS873 "`norm.gamma` will not be loaded"
ms.load_checkpoint("net.ckpt")  # warning: MS878 "read and dropped"
net = Net()
net = ms.load_param_into_net(net, weights)  # warning: MS878 "used here as a network"
net.set_train(False)
inner = {name: each for name, each in weights.items() if name.startswith("net.")}
ms.load_param_into_net(Net(), inner)  # warning: MS873 "the dict is empty"
