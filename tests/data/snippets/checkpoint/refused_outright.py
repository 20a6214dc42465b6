import pathlib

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


# The first raises; the rest were run one by one.
net, x = Net(), ops.ones((2, 3), ms.float32)
ms.save_checkpoint([{"name": "w", "data": np.ones(2)}], "a.ckpt")  # error: MS875 "must be a Tensor"
ms.save_checkpoint([{"name": "w", "value": x}], "b.ckpt")  # error: MS875 "no `data`"
ms.save_checkpoint([x], "c.ckpt")  # error: MS875 "an item is a Tensor"
ms.save_checkpoint(net, "d.ckpt", append_dict={"losses": [1.0]})  # error: MS875 "`append_dict`"
ms.load_checkpoint("resnet.pth", net)  # error: MS876 "convert it"
ms.load_checkpoint("net.safetensors", net)  # error: MS876
print(ms.load("net.ckpt"))  # error: MS876 "use `ms.load_checkpoint`"
ms.export(net, x, file_name="my net", file_format="MINDIR")  # error: MS876 "in a file name"
ms.load_param_into_net(net, {"head.bias": ms.Parameter(Tensor([1, 2]))})  # error: MS872 "int64"
ms.save_checkpoint(ms.Model(net), "e.ckpt")  # error: MS875 "pass its network"
ms.save_checkpoint(net.get_parameters(), "f.ckpt")  # error: MS875 "iterator"
ms.save_checkpoint(net, pathlib.Path("g.ckpt"))  # error: MS876 "no `Path`"
ms.export(nn.ReLU(), np.ones(3), file_name="h", file_format="MINDIR")  # warning: MS880 "NumPy"
print(nn.GraphCell("h.mindir"))  # error: MS880 "no file name"
