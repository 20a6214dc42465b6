import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Gain(nn.Cell):
    def __init__(self):
        super().__init__()
        self.factor = 1

    def construct(self, x):
        return x * self.factor


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.gain = Gain()

    def construct(self, x):
        self.gain.factor = 2  # error: MS301 "child Cell"
        return self.gain(x)


print(Net()(Tensor([1.0])))
