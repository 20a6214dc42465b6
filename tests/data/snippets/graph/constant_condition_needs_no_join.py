import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.limit = Tensor(1.0)

    def construct(self, x):
        extra = x if self.limit > 0 else 0
        if x.shape[0] == 1:
            return x + extra
        return x, extra


Net()(Tensor([1.0]))
