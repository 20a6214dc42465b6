import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


def same(x):
    return x * 1


class Slope(nn.Cell):
    def construct(self, x):
        return ops.GradOperation(sens_param=True)(same)(x, ops.ones_like(x))  # error: MS407


net = Slope()
net.set_inputs(Tensor(shape=[None, 2], dtype=ms.float32))
net(ops.ones((2, 2), ms.float32))
