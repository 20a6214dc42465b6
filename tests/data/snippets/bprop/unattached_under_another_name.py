import mindspore as ms
from mindspore import Tensor, nn, ops


def triple(x):
    return x * 3


def slope(a, b, c):  # warning: MS107
    """slope is the derivative."""
    return (c * 3,)


op = ops.Custom(triple, lambda s: s, lambda t: t, "pyfunc")
