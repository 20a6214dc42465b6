import mindspore as ms
import numpy as np
from mindspore import nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


def clip(x):
    return np.clip(x, 0, 1)


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(2, 1)
        self.clip = ops.Custom(clip, lambda s: s, lambda t: t, "pyfunc")  # error: MS107

    def construct(self, x):
        return self.clip(self.dense(x))


net = Net()
step = nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), nn.SGD(net.trainable_params()))
step(ops.ones((1, 2), ms.float32), ops.ones((1, 1), ms.float32))
