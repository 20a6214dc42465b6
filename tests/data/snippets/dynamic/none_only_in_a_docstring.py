import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


@ops.constexpr
def doubled(size):
    """None of the callers passes a float."""
    return size * 2


class Net(nn.Cell):
    def construct(self, x):
        return x * doubled(x.shape[0])  # error: MS408


net = Net()
net.set_inputs(Tensor(shape=[None, 2], dtype=ms.float32))
net(ops.ones((2, 2), ms.float32))
