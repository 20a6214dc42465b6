# run: 2.10 (it raises on 2.0)
from mindspore import nn


class Cache(nn.Cell):
    def __init__(self):  # warning[2.0]: MS353
        self.keys = []


print(Cache().keys)
