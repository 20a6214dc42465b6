import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Committee(nn.Cell):
    def __init__(self):
        super().__init__()
        self.members = [nn.Dense(2, 1) for _ in range(2)]


committee = Committee()
print([nn.SGD(member.trainable_params(), 0.1) for member in committee.members])
