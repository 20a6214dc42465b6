import mindspore as ms
from mindspore import nn, ops

def positions(length=None):
    return ops.arange(8 if length is None else length)


class Net(nn.Cell):
    def construct(self, x: ms.Tensor):
        return positions(x.shape[0])
