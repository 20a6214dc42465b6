import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

RATE, KEEP_PROB = 0.1, 0.4
converted = 1 - 0.9
print(nn.Dropout(1 - RATE), nn.Dropout(KEEP_PROB), nn.Dropout(keep_prob=0.1), nn.Dropout(0.9))
print(nn.Dropout2d(RATE), nn.BatchNorm2d(2, momentum=converted), nn.Dense(3, 2, 0.5))
x = Tensor(np.ones((1, 1, 4, 4), np.float32))
print(nn.AvgPool2d(4)(x), nn.MaxPool2d(3, pad_mode="same")(x), nn.MaxPool2d(2, stride=1)(x))
print(nn.Conv2d(1, 1, 3, padding=0), nn.Conv2d(1, 1, 3, padding=(0, 0, 0, 0)))
