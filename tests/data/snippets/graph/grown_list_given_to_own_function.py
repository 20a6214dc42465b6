import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


def categories(items):
    return len(items)


@ms.jit
def collect(x):
    parts = []
    while x.sum() < 9:
        x = x * 2
        parts.append(x)  # warning: MS310
    return x * categories(parts)


print(collect(Tensor([1.0])))
