# releases: 2.0 2.3 2.10
# fix: repairs
import mindspore as ms
from mindspore import Tensor

@ms.jit
def band(x):
    level = x.mean()
    return x if 0 < level < 4 else x * 0  # error[2.0]: MS303


band(Tensor([1.0]))
