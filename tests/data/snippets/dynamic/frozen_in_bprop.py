import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


class Total(nn.Cell):
    def construct(self, x):
        return x.sum()

    def bprop(self, x, out, dout):
        return (ops.ones((4, 3), ms.float32) * dout,)  # warning: MS404


net = Total()
net.set_inputs(Tensor(shape=[None, 3], dtype=ms.float32))
ms.grad(net)(ops.ones((2, 3), ms.float32))
