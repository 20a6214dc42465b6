# fix: repairs
import mindspore as ms
from mindspore import Tensor


@ms.jit
def settle(x):
    if (count := x.shape[0]) > 1:  # error: MS303
        x = x / count
    for _ in range(2):  # error: MS303
        x = x + 1
    else:
        x = -x
    try:  # error: MS303
        x = x * 2
    except ValueError:
        x = x * 3
    finally:
        x = x + 1
    return x


assert settle(Tensor([2.0, 4.0])).asnumpy().tolist() == [-5, -7]
