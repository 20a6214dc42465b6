# releases: 2.10
# run: 2.10 (2.0 has no enable_dynamic)
import mindspore as ms
from mindspore import Tensor

@ms.jit
@ms.enable_dynamic(y=Tensor(shape=[None], dtype=ms.float32))  # error: MS405
def double(x):
    return x * 2


double(Tensor([1.0]))
