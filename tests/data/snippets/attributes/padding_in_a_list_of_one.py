# fix: repairs
from mindspore import nn, ops

layer = nn.Conv2d(1, 1, 1, pad_mode="pad", padding=[1])  # error: MS209 "not a list"
print(layer(ops.ones((1, 1, 2, 2))))
