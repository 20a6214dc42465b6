import mindspore as ms
from mindspore import Tensor

def add(items, x):
    items.append(x)  # warning: MS310


def added(items, x):
    items.append(x)
    return items


@ms.jit
def collect(x):
    items = [x]
    add(items, x)
    return added(items, x)


collect(Tensor([1.0]))
