from mindspore import nn, ops

layer = nn.Conv2d(1, 1, 1, stride=(1, 1, 1))  # error: MS209 "another length"
print(layer(ops.ones((1, 1, 2, 2))))
