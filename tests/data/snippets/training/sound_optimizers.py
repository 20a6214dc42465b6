import mindspore as ms
from mindspore import nn, ops


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.body = nn.SequentialCell(nn.Dense(3, 3), nn.BatchNorm1d(3))
        self.head = nn.Dense(3, 1)

    def construct(self, x):
        return self.head(self.body(x)).sum()


def groups(network):
    decayed, others = [], []
    for parameter in network.trainable_params():
        is_plain = parameter.name.endswith((".bias", ".gamma", ".beta"))
        (others if is_plain else decayed).append(parameter)
    order = {"order_params": network.trainable_params()}
    return [{"params": decayed, "weight_decay": 0.1}, {"params": others}, order]


x = ops.ones((2, 3))
net = Net().set_train()
ordered = nn.SGD(groups(net))
ordered(ms.grad(net, None, net.trainable_params())(x))

frozen = Net()
for parameter in frozen.body.get_parameters():
    parameter.requires_grad = False
nn.SGD(frozen.head.trainable_params())(ms.grad(frozen, None, frozen.trainable_params())(x))

by_walk = Net()
for _, cell in by_walk.body.cells_and_names():
    for parameter in cell.get_parameters():
        parameter.requires_grad = False
nn.SGD(by_walk.head.trainable_params())(ms.grad(by_walk, None, by_walk.trainable_params())(x))

encoder, decoder = nn.Dense(3, 2), nn.Dense(2, 3)
encoder.update_parameters_name("encoder.")
nn.Adam(encoder.trainable_params() + decoder.trainable_params())
weight, bias = ops.clip_by_global_norm((ops.ones((2, 3)), ops.ones(2)))
