import mindspore as ms
from mindspore import nn, ops

points = ops.ones((2, 16, 50), ms.float32)
features = nn.Dense(16, 8)(points)  # error: MS501
print(nn.BatchNorm1d(8)(features))
