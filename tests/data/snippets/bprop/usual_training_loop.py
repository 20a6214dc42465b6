import mindspore as ms
from mindspore import Tensor, nn, ops

net, loss_fn = nn.Dense(2, 2), nn.CrossEntropyLoss()
optimizer = nn.SGD(net.trainable_params())


def forward(data, label):
    logits = net(data)
    return loss_fn(logits, label), logits


step = ms.value_and_grad(forward, None, optimizer.parameters, has_aux=True)
for _ in range(2):
    (loss, _), gradients = step(ops.ones((1, 2), ms.float32), Tensor([0], ms.int32))
    optimizer(gradients)
