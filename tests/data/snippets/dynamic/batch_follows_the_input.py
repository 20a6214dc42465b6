import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


class Net(nn.Cell):
    def construct(self, x):
        batch = x.shape[0]
        halves = x.reshape((2, -1, 6))
        return x.reshape((batch, 2, 3)).reshape((batch * 2, -1)) + ops.ones((1, 3), ms.float32), halves


net = Net()
net.set_inputs(Tensor(shape=[None, 6], dtype=ms.float32))
print(net(ops.ones((4, 6), ms.float32)))
