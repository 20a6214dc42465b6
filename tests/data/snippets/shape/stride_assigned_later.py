import mindspore as ms
from mindspore import nn, ops

conv = nn.Conv2d(3, 4, 3, stride=2)
conv.stride = (1, 1)
features = conv(ops.ones((2, 3, 8, 8), ms.float32)).reshape(2, -1)
print(nn.Dense(4 * 4 * 4, 2)(features))
print(nn.Dense(4 * 8 * 8, 2)(features))  # error: MS501
