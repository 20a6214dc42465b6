import mindspore as ms
import numpy as np
from mindspore import nn


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(3, 5)

    def construct(self, x):
        logits = self.dense(x)
        return (logits, logits) if self.training else logits


class Loss(nn.Cell):
    def __init__(self):
        super().__init__()
        self.criterion = nn.SoftmaxCrossEntropyWithLogits(sparse=True, reduction="mean")

    def construct(self, outputs, labels):
        if self.training:
            return self.criterion(outputs[0], labels) + self.criterion(outputs[1], labels)
        return self.criterion(outputs, labels)


columns = np.ones((8, 3), np.float32), np.zeros(8, np.int32)
data = ms.dataset.NumpySlicesDataset(columns, ["x", "y"]).batch(4, drop_remainder=True)
net = Net()
model = ms.train.Model(net, Loss(), nn.SGD(net.trainable_params()), metrics={"accuracy"})
model.train(1, data, dataset_sink_mode=False)
model.eval(data, dataset_sink_mode=False)
