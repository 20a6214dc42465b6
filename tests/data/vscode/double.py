from mindspore import nn


class Double(nn.Cell):
    def construct(self, x):
        return x + x
