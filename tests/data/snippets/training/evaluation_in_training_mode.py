from mindspore import nn, ops

net = nn.SequentialCell(nn.Dense(3, 3), nn.BatchNorm1d(3))
step = nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), nn.SGD(net.trainable_params()))
x = ops.ones((2, 3))


def validate():
    return net(x)  # warning: MS654 "BatchNorm1d"


step.set_train()
for epoch in range(3):
    step(x, x)
    validate()
