import mindspore as ms
import numpy as np
from mindspore import Tensor, dataset, nn, ops

net = nn.Dense(3, 2, has_bias=False, bias_init=[0])
nn.Dropout(p=0.0)
nn.Conv2d(3, 8, (3, 1), stride=(1, 2), pad_mode="pad", padding=0)
nn.Momentum(tuple(net.trainable_params()), 1, 0.0)
nn.SGD(net.trainable_params(), nn.ExponentialDecayLR(0.1, 0.9, 4))
nn.SequentialCell(nn.Dense(3, 2))(ops.ones((2, 3)))
ops.mul(2, ops.ones(3))
rows = dataset.NumpySlicesDataset([1, 2, 3, 4], ["x"]).repeat(-1).take(-1)

try:
    nn.Dense(0, 2)  # information: MS752
except ValueError:
    pass
