# fix: repairs
from mindspore import nn


class Towers(nn.Cell):
    def __init__(self, depth):
        super().__init__()
        self.left = []  # warning: MS354
        self.right = []  # warning: MS354
        for _ in range(depth):
            self.left.append(nn.Dense(2, 2))
            self.right.append(nn.Dense(2, 2))
        self.heads = nn.Dense(2, 1), nn.Dense(2, 3)  # warning: MS354


assert len({each.name for each in Towers(2).trainable_params()}) == 12
