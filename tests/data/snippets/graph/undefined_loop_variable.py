import mindspore as ms
from mindspore import Tensor

@ms.jit
def last(x):
    for step in range(2):
        x = x + step
    return x * step  # error: MS307


last(Tensor([1.0]))
