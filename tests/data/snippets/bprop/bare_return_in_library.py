from mindspore import nn

class Twice(nn.Cell):
    def construct(self, x):
        return x * 2

    def bprop(self, x, out, dout):
        return dout * 2  # information: MS103 "in graph mode"
