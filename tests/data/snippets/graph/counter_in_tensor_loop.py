import mindspore as ms
from mindspore import Tensor

@ms.jit
def doublings(x):
    count = 0
    while x.sum() < 9:
        count = count + 1
        x = x * 2
    return x * count


doublings(Tensor([1.0]))
