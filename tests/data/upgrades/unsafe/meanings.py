import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

A = Tensor(np.array([7, -7, 2], np.int32))
B = Tensor(np.array([2, 2, 3], np.int32))


def old_division():
    return (A + 1) / B, A / 2, 7 / B, A.div(B), ops.divide(A, B), ops.Div()(A, B)


def old_row_of_the_maximum():
    return Tensor([[1.0, 5.0], [4.0, 3.0]]).max(1)[0]


def old_initial_weights():
    layers = nn.Dense(90, 90), nn.Conv1d(30, 90, 3), nn.Conv2dTranspose(30, 30, 3, has_bias=True)
    spreads = [round(float(layer.weight.asnumpy().std()), 3) for layer in layers]
    return spreads, layers[0].bias, layers[2].bias
