import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

data = ms.dataset.NumpySlicesDataset((np.ones((4, 1), np.float32),) * 2, ["x", "y"]).batch(2)


def train():
    net = nn.Dense(1, 1)
    ms.Model(net, nn.MSELoss(), nn.SGD(net.trainable_params())).train(1, data)
    if net.training is None:
        print("not reached")


train()
