import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Probe(nn.Cell):
    def __init__(self):
        super().__init__()
        self.debug = False
        self.last = None

    def construct(self, x):
        if self.debug:
            self.last = x  # error[2.0]: MS301
        return x


Probe()(Tensor([1.0]))
