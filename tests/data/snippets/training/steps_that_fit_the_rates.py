from mindspore import nn, ops

net, x = nn.Dense(3, 1), ops.ones((2, 3))
every_other = nn.TrainOneStepCell(net, nn.SGD(net.trainable_params(), [0.1] * 2))
for index in range(4):
    if index % 2:
        every_other(x)

cut_short = nn.TrainOneStepCell(net, nn.SGD(net.trainable_params(), [0.1] * 2))
for index in range(100):
    cut_short(x)
    if index == 1:
        break

for fold in range(3):
    made_anew = nn.TrainOneStepCell(net, nn.SGD(net.trainable_params(), nn.warmup_lr(0.1, 2, 1, 1)))
    for index in range(2):
        made_anew(x)
print(net.weight.asnumpy())
