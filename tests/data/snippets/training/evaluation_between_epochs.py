# fix: repairs
import mindspore as ms
from mindspore import nn, ops

net = nn.SequentialCell(nn.Dense(3, 3), nn.Dropout(p=0.2), nn.Dense(3, 1))
optimizer = nn.SGD(net.trainable_params())
grad_fn = ms.grad(net, None, optimizer.parameters)


def score():
    net.set_train(False)
    return net(ops.ones((2, 3)))


net.set_train()
for epoch in range(20):
    for batch in range(2):
        optimizer(grad_fn(ops.ones((2, 3))))  # warning: MS653 "an evaluation left it"
    score()
