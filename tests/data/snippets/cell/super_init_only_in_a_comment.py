# fix: repairs
from mindspore import nn


class Probe(nn.Cell):
    def __init__(self):
        # super().__init__()
        self.linear = nn.Dense(2, 1)  # error: MS353


Probe()
