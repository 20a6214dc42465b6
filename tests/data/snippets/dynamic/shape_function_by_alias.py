import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


sizes_of = ops.shape


class Net(nn.Cell):
    def construct(self, x):
        return x if sizes_of(x)[0] is None else x * 2  # warning: MS402


net = Net()
net.set_inputs(Tensor(shape=[None, 2], dtype=ms.float32))
net(ops.ones((2, 2), ms.float32))
