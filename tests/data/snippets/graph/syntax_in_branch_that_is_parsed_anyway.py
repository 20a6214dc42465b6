import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Net(nn.Cell):
    def construct(self, x, mask=None):
        if mask is not None:
            import math  # error: MS303
        return x


Net()(Tensor([1.0]))
