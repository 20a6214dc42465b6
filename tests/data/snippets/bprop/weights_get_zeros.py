import mindspore as ms
from mindspore import nn, ops

class Project(nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(2, 2)

    def construct(self, x):
        return self.dense(x)

    def bprop(self, x, out, dout):  # warning: MS106
        return (dout,)


net = Project()
ms.grad(net, None, net.trainable_params())(ops.ones((1, 2), ms.float32))
