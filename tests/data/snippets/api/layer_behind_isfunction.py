from inspect import isfunction

from mindspore import nn, ops


def made(activation):
    return activation() if isfunction(activation) else activation


print(made(nn.ReLU())(ops.ones(2)), made(lambda: nn.ReLU())(ops.ones(2)))
