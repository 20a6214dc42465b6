from mindspore import nn


class Binary(nn.Cell):
    def construct(self, a, b):
        return a * b
