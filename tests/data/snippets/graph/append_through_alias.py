import mindspore as ms
from mindspore import Tensor

@ms.jit
def collect(x):
    items = [x]
    alias = items
    alias.append(x)  # warning: MS310
    return items


collect(Tensor([1.0]))
