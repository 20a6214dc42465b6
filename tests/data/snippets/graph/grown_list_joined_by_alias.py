import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


pile = ops.stack


@ms.jit
def collect(x):
    parts = []
    while x.sum() < 9:
        x = x * 2
        parts.append(x)  # error: MS310
    return pile(parts)


print(collect(Tensor([1.0])))
