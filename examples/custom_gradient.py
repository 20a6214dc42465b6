"""A straight-through estimator: round in the forward pass, pass the gradient on unchanged."""

import mindspore as ms
from mindspore import Tensor, nn, ops


class Quantise(nn.Cell):
    def construct(self, x, step):
        return ops.round(x / step) * step

    # MindSpore calls bprop with the inputs, then the output, then its gradient.
    def bprop(self, x, step, dout):
        return dout, ops.zeros_like(step)


def loss(weights):
    return (Quantise()(weights, Tensor([0.25])) ** 2).sum()


print(ms.grad(loss)(Tensor([0.3, -0.6])))
