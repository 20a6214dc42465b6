import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Cached(nn.Cell):
    def __init__(self, scale=None):
        super().__init__()
        self.scale = scale
        self.table = None

    def features(self, x):
        pass

    def construct(self, x, mask=None):
        if mask is not None:
            x = x * mask.astype(x.dtype)
        return self.features(x).sum() * self.table


class Plain(Cached):
    def features(self, x):
        return x


net, x = Plain(), ops.ones((2, 3))
vars(net).update(table=x)
pair = (x, x)
print(x + (1, 2, 3), pair + pair, pair * 2, pair.count, x.shape[::-1], x.asnumpy().flatten())
