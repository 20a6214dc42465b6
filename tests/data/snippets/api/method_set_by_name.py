import mindspore as ms
from mindspore import Tensor, nn, ops

net = nn.Dense(3, 2)
for each in net.cells_and_names():
    for name in ("eval", "train"):
        setattr(each[1], name, print)
net.eval()
