import os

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


ms.save_checkpoint(Net(9), "nine.ckpt", append_dict={"epoch": 3, "note": "text"})
ms.save_checkpoint(Wrapper(Net()), "wrapped")

ms.load_checkpoint("nine.ckpt", Net(9))
ms.load_checkpoint("wrapped.ckpt", Net())
ms.load_checkpoint("nine.ckpt", Net(), filter_prefix="head")
ms.load_checkpoint("nine.ckpt", Net(), specify_prefix=["body", "norm"])
ms.load_checkpoint("nine.ckpt", Net(), choice_func=lambda name: "head" not in name)

weights = ms.load_checkpoint("nine.ckpt")
print(weights["epoch"], weights.pop("absent", None))
for name in list(weights):
    if name.startswith("head."):
        del weights[name]
missing, unused = ms.load_param_into_net(Net(), weights)
assert missing == ["head.weight", "head.bias"]
ms.load_param_into_net(Wrapper(Net()), {f"net.{name}": each for name, each in weights.items()})

weights = ms.load_checkpoint("nine.ckpt")
weights["head.weight"] = ms.Parameter(weights["head.weight"][:2])
weights.pop("head.bias")
ms.load_param_into_net(Net(), weights)

# The head is replaced after loading, and the file is written anew.
net = Net(9)
ms.load_checkpoint("nine.ckpt", net)
net.head = nn.Dense(4, 5)
ms.save_checkpoint(net, "nine.ckpt")
ms.load_checkpoint("nine.ckpt", Net(5))
for classes in (3, 6):
    ms.save_checkpoint(Net(classes), "round.ckpt")
    ms.load_checkpoint("round.ckpt", Net(classes))

# An optimizer's state fits the head, and is no head under another name.
net = Net()
optimizer = nn.Momentum(net.trainable_params(), 0.1, 0.9)
ms.save_checkpoint(nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), optimizer), "step.ckpt")
ms.load_checkpoint("step.ckpt", Net(), filter_prefix="head")
ms.load_checkpoint("step.ckpt", optimizer)
ms.save_checkpoint(optimizer, "optimizer.ckpt")
ms.load_checkpoint("optimizer.ckpt", Net(), filter_prefix="head")
print(ms.load_checkpoint("optimizer.ckpt")["moments.body.weight"])

ms.save_checkpoint([{"name": "weight", "data": ops.ones((2, 3), ms.float16)}], "listed.ckpt")
ms.load_checkpoint("listed.ckpt", nn.Dense(3, 2))
ms.load_param_into_net(Net(), Net().parameters_dict())

os.replace("round.ckpt", "nine.ckpt")
ms.load_checkpoint("nine.ckpt", Net(6))
