import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class N(nn.Cell):
    def construct(self, x):
        layers = nn.SequentialCell(nn.Dropout(0.1), nn.ReLU())  # information: MS725
        return layers(x)


n = N()
n.set_train()
assert (n(ops.ones((100,))) == 1).all()


class M(nn.Cell):
    def __init__(self):
        super().__init__()
        self.unused = nn.Dropout(0.1)  # information: MS725
        self.norm = nn.BatchNorm2d(3, momentum=0.1)  # information: MS726

    def construct(self, x):
        return x


n = M()
n.set_train()
assert (n(ops.ones((100,))) == 1).all()

nn.BatchNorm2d(3, momentum=0.1, use_batch_statistics=True)  # silent: MS726


class C(nn.Cell):
    def __init__(self):
        super().__init__()
        self.spare = [nn.Dense(2, 2)]  # information: MS354
        self.d = nn.Dense(2, 2)

    def construct(self, x):
        return self.d(x)


print(C()(ops.ones((1, 2))))
