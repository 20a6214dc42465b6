import mindspore as ms
from mindspore import Tensor

@ms.jit
def thrice(x):
    total, step = 0, Tensor(0)
    while step < 3:  # error: MS309
        total = total + x
        step += 1
    return total


thrice(Tensor([1.0]))
