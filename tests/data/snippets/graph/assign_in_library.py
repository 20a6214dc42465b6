from mindspore import nn

class Recorder(nn.Cell):
    def construct(self, x):
        self.last = x * 2  # information: MS301 "in graph mode"
        return x
