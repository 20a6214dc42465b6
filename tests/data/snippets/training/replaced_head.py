from mindspore import nn


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.classifier = nn.SequentialCell([nn.Dense(4, 4), nn.ReLU(), nn.Dense(4, 9)])
        self.extras = nn.CellList([nn.Dense(4, 4)])

    def construct(self, x):
        return self.classifier(x)


replaced = Net()
replaced.classifier[2] = nn.SequentialCell([nn.Dense(4, 2)])
for parameter in replaced.get_parameters():
    if parameter.name not in ["classifier.2.0.weight", "classifier.2.0.bias"]:
        parameter.requires_grad = False
nn.Momentum(replaced.trainable_params(), 0.1, 0.9)

inserted = Net()
inserted.extras.insert(0, nn.SequentialCell([nn.Dense(4, 2)]))
for parameter in inserted.get_parameters():
    if parameter.name not in ["extras.0.0.weight", "extras.0.0.bias"]:
        parameter.requires_grad = False
nn.Momentum(inserted.trainable_params(), 0.1, 0.9)
