from mindspore import nn, ops

net = nn.Dense(3, 1)


def forward(x):
    return net(x)


print(forward(ops.ones((2, 3))))


class Pair(nn.Cell):
    def construct(self, x, y):
        return x + y


net = Pair()
