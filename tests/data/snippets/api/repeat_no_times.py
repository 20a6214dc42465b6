from mindspore import nn, ops

rows = ops.ones((2, 3)).repeat(2, 0)  # warning[2.10]: MS734
print(nn.Dense(3, 1)(rows))
