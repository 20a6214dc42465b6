from mindspore import nn, ops

print(nn.MaxPool2d((9, 1))(ops.ones((1, 2, 11, 1))))  # silent: MS727
