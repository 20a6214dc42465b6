import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Base(nn.Cell):
    def construct(self, x):
        if hasattr(self, "norm"):
            x = self.norm(x)
        return self.head(x) * self.scale + getattr(self, "shift", 0) + self.stage0(x)


class Net(Base):
    def __init__(self, count):
        super().__init__()
        self.head = nn.Dense(3, 3)
        for number in range(count):
            setattr(self, f"stage{number}", nn.ReLU())


net = Net(int(np.random.randint(1, 3)))
net.scale = 2.0
print(net(ops.ones((2, 3))))
