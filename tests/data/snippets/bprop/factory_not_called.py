# fix: repairs
import mindspore as ms
from mindspore import Tensor, ops

def double(x):
    return x * 2


def make_backward():
    def backward(x, out, dout):
        return (dout * 2,)

    return backward


op = ops.Custom(double, lambda s: s, lambda t: t, "pyfunc", bprop=make_backward)  # error: MS101
ms.grad(lambda x: op(x))(Tensor([1.0]))
