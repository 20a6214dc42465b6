import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Net(nn.Cell):
    def construct(self, x):
        if x.ndim == 1:
            y = x
        elif x.ndim == 2:
            y = x[0]
        else:
            return x
        for i in range(2):
            part = y * i
            y = y + part
        for i in range(2):
            part = y - i
            y = y + part
        return y * len([i for i in (1, 2)])


Net()(Tensor([1.0]))
