# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.features = nn.SequentialCell(nn.Conv2d(1, 2, 3), nn.ReLU(), nn.MaxPool2d(2, 2))
        self.head = nn.Dense(8, 3)

    def construct(self, x):
        return self.head(self.features(x).view(4, 8))  # error: MS404


net = Net()
net.set_inputs(Tensor(shape=[None, 1, 4, 4], dtype=ms.float32))
print(net(ops.ones((3, 1, 4, 4), ms.float32)))
