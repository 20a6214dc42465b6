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


def fit(x, y, w):
    def forward(a, b, c):
        d = ops.matmul(a, c)
        return ops.binary_cross_entropy_with_logits(d, b, ops.ones_like(d), ops.ones_like(d)), d

    return ms.grad(forward, 2)(x, y, w)  # warning: MS110
