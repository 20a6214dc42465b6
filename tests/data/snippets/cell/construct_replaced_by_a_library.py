from unittest import mock

from mindspore import nn, ops


class Net(nn.Cell):
    def construct(self, x):
        return x


net = Net()
with mock.patch.object(net, "construct", ops.add):
    print(net(ops.ones((2,)), 1))
