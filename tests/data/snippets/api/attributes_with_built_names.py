import sys

from mindspore import nn, ops


class Stack(nn.Cell):
    def __init__(self, depth):
        super().__init__()
        self.block = nn.ReLU()
        for i in range(depth):
            setattr(self, "block_" + str(i), nn.ReLU())
            setattr(self, f"blocks{i}", nn.ReLU())
            setattr(self, "block%d" % i, nn.ReLU())

    def construct(self, x):
        return self.block_1(self.blocks1(self.block1(x)))  # silent: MS714


print(Stack(len(sys.argv) + 1)(ops.ones((2,))))
