import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

try:
    from fast import Head
except ImportError:

    class Head(nn.Cell):
        def __init__(self):
            super(Head, self).__init__()
            self.a = nn.Dense(3, 2)

        def construct(self, x):
            return self.a(x)


print(Head()(ops.ones((1, 3))))
