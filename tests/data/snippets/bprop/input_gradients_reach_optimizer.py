# fix: repairs
import mindspore as ms
from mindspore import nn, ops

net = nn.Dense(2, 1)
optimizer = nn.SGD(net.trainable_params())


def loss_of(x):
    return net(x).mean()


step = ms.value_and_grad(loss_of, weights=optimizer.parameters)  # error: MS111
loss, gradients = step(ops.ones((1, 2), ms.float32))
optimizer(gradients)
