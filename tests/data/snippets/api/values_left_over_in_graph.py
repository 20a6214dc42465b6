# options: --mode graph
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Heads(nn.Cell):
    def construct(self, x):
        query, key = ops.split(x, 2, 1)  # warning: MS715 "a tuple of 3"
        return query * key


print(Heads()(ops.ones((2, 6))))
