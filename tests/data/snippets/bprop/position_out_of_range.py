# fix: repairs
import mindspore as ms
from mindspore import Tensor

ms.grad(lambda x: x * x, 1)(Tensor([1.0]))  # error: MS109
