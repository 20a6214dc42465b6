import sys

from mindspore import nn, ops


class Net(nn.Cell):
    def __init__(self, stage):
        super().__init__()
        self.stage = stage

    def construct(self, *inputs):
        if self.stage == 0:
            return inputs[0] + inputs[1]  # silent: MS518
        return inputs[0]


print(Net(len(sys.argv))(ops.ones((2,))))
