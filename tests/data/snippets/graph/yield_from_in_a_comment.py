# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


def powers(x):
    yield x  # error: MS304
    # We yield from the lowest power up.
    yield x * x


@ms.jit
def polynomial(x):
    total = x * 0
    for term in powers(x):
        total = total + term
    return total


print(polynomial(Tensor([2.0])))
