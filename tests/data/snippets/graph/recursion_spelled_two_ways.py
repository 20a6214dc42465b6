import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


@ms.jit
def start(n):
    return settle(n)


def settle(n):
    if n > 0:
        return settle(n - 1) + 1  # error: MS314
    return again(n + 1)  # error: MS314


again = settle
print(start(Tensor(2, ms.int32)))
