# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.stem = nn.Conv2d(3, 8, 3)
        self.pool = nn.AdaptiveAvgPool2d(2)
        self.hidden = nn.Dense(8, 6)
        self.head = nn.Dense(4, 2)

    def construct(self, image):
        maps = self.pool(self.stem(image))
        rows = self.hidden(maps.view(maps.shape[0], -1))  # error: MS501 "gets 32"
        return self.head(ops.relu(rows) * 2)  # error: MS501 "gets 6"


print(Net()(Tensor(np.random.permutation(np.ones((2, 3, 4, 4), np.float32)))))
