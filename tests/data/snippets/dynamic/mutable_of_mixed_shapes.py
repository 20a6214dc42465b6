import mindspore as ms
from mindspore import Tensor

@ms.jit
def first(items):
    return items[0]


first(ms.mutable([Tensor([1.0]), Tensor([1.0, 2.0])], True))  # error[2.0]: MS411
