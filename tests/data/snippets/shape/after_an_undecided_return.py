import sys

from mindspore import nn, ops


def encode(x, kind):
    if kind == "vectors":
        return nn.Dense(4, 2)(x)
    return nn.Conv2d(3, 4, 3)(x)  # warning: MS502


print(encode(ops.ones((2, 4)), sys.stdin.readline()))
