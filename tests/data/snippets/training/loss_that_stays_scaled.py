import mindspore as ms
from mindspore import amp, nn, ops

net = nn.Dense(3, 1)
optimizer = nn.SGD(net.trainable_params())
scaler = amp.StaticLossScaler(1024)


def forward(x):
    return scaler.scale(net(x).sum())


loss, grads = ms.value_and_grad(forward, None, optimizer.parameters)(ops.ones((2, 3)))
optimizer(scaler.unscale(grads))
optimizer(grads)  # warning: MS666 "without `unscale`"
ops.clip_by_global_norm(grads)  # warning: MS652 "nothing in place"

manager = ms.FixedLossScaleManager(1024, drop_overflow_update=False)
ms.Model(net, nn.MSELoss(), optimizer, loss_scale_manager=manager)  # warning: MS666 "1024 times"
matching = nn.SGD(net.trainable_params(), loss_scale=1024)
ms.Model(net, nn.MSELoss(), matching, loss_scale_manager=manager)
ms.Model(net, nn.MSELoss(), matching)  # warning: MS666
