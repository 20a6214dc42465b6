import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Noisy(nn.Cell):
    def construct(self, x):
        drop = nn.Dropout(0.1)  # information: MS725 "never in training"
        return drop(x)


assert (Noisy().set_train()(ops.ones(100)) == 1).all()
