import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Either(nn.Cell):
    """Which layer runs depends on a size that is only partly known when it is checked alone."""

    def __init__(self):
        super().__init__()
        self.first = nn.Dense(3, 4)
        self.narrow = nn.Dense(4, 2)
        self.wide = nn.Dense(8, 2)

    def construct(self, x):
        x = self.first(x)
        if x.shape[-1] == 8:
            return self.wide(x)
        return self.narrow(x)


print(Either()(ops.ones((2, 3))))

tied = nn.Dense(3, 4, has_bias=False)
tied.weight = ms.Parameter(ops.ones((4, 5)))
print(tied(ops.ones((2, 5))))

widths = np.array([2, 3])
widths[0] = 6
print(nn.Dense(int(widths[0]), 2)(ops.ones((1, 6))))

print(nn.MSELoss()(ops.ones((4, 3)), ops.ones((3,))))
print(nn.CrossEntropyLoss()(ops.ones((2, 3)), ops.ones((2, 3))))
