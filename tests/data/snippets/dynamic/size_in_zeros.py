import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


class Net(nn.Cell):
    def construct(self, x):
        return x + ops.zeros((x.shape[0], 2), ms.float32)  # error[2.0]: MS408


net = Net()
net.set_inputs(Tensor(shape=[None, 2], dtype=ms.float32))
net(ops.ones((2, 2), ms.float32))
