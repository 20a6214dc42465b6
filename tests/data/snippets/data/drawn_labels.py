import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn

columns = {"x": np.ones((200, 3), np.float32), "y": np.random.randint(0, 10, 200).astype(np.int32)}
net = nn.Dense(3, 5)
model = ms.Model(net, nn.CrossEntropyLoss(), nn.SGD(net.trainable_params()))
model.train(1, ds.NumpySlicesDataset(columns).batch(8))  # warning: MS671 "have 10"
