import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Step(nn.Cell):
    def __init__(self):
        super().__init__()
        self.fc = nn.Dense(3, 3)
        self.step = ops.Heaviside()

    def construct(self, x):
        return self.step(self.fc(x), Tensor([0.5])).sum()  # error: MS112 "`ops.Heaviside`"


net = Step()
print(ms.grad(net, None, net.trainable_params())(ops.ones((2, 3))))
