import mindspore as ms
from mindspore import nn, ops


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.head = nn.SequentialCell(nn.Dense(3, 1), nn.Dropout(p=0.2))

    def predict_rating(self, x):
        return self.head(x)  # silent: MS654

    def construct(self, x, target):
        return ((self.head(x) - target) ** 2).mean()


net = Net()
optimizer = nn.SGD(net.trainable_params())
net.set_train()
for _ in range(2):
    x = ops.ones((2, 3))
    optimizer(ms.grad(net, None, optimizer.parameters)(x, net.predict_rating(x)))
