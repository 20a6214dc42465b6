import mindspore as ms
from mindspore import nn, ops

net = nn.SequentialCell(nn.Dense(3, 2), nn.BatchNorm1d(2)).set_train()
optimizer = nn.SGD(net.trainable_params())
grad_fn = ms.grad(net, None, optimizer.parameters)


@ms.jit
def step(x):
    optimizer(grad_fn(x))
    return x


for epoch in range(2):
    step(ops.ones((2, 3)))
    net.set_train(False)
    net(ops.ones((2, 3)))
assert abs(net[1].moving_variance.asnumpy()[0] - 0.81) < 1e-3
