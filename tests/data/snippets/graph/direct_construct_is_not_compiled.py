import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Recorder(nn.Cell):
    def construct(self, x):
        self.last = x  # silent: MS301
        return x


Recorder().construct(Tensor([1.0]))
