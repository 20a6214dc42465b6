# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Twice(nn.cell):  # error: MS709 "did you mean `nn.Cell`"
    def construct(self, x):
        return x * 2


print(Twice()(Tensor(np.ones(2), ms.float32)), ops)
