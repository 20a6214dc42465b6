from mindspore import nn, ops

smoothed = ops.Lgamma()(ops.ones((2, 5)))
print(nn.Dense(4, 3)(smoothed))  # error: MS501
