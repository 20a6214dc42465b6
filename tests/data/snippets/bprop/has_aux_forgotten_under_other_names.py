import mindspore as ms
from mindspore import Tensor, nn, ops


def make_step(f, g, optimizer):
    def forward(a, b):
        c = f(a)
        d = g(c, b)
        return d, c

    step = ms.value_and_grad(forward, None, optimizer.parameters)  # warning: MS110

    def train(a, b):
        return step(a, b)

    return train


def make_attack(f, g):
    def forward(a, b):
        c = f(a)
        return g(c, b), c

    step = ms.value_and_grad(forward)  # warning: MS110

    def train(a, b):
        return step(a, b)

    return train
