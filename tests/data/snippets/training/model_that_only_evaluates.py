import mindspore as ms
import numpy as np
from mindspore import nn

rows = (np.ones((4, 3), np.float32), np.ones((4, 2), np.float32))
optimizer = nn.SGD(nn.Dense(3, 2).trainable_params())

tested = ms.Model(nn.Dense(3, 2), nn.MSELoss(), optimizer, metrics={"mae"})
tested.eval(ms.dataset.NumpySlicesDataset(rows, ["x", "y"]).batch(2))

trained = ms.Model(nn.Dense(3, 2), nn.MSELoss(), optimizer)  # warning: MS667
trained.train(1, ms.dataset.NumpySlicesDataset(rows, ["x", "y"]).batch(2))
