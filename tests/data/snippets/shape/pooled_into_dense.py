# fix: repairs
from mindspore import nn, ops

pooled = eval("nn.AdaptiveAvgPool2d")(1)(ops.ones((2, 4, 3, 3)))
print(nn.Dense(4, 2)(pooled))  # error: MS501 "gets 1, in (2, 4, 1, 1)"
