# fix: repairs
import mindspore as ms
from mindspore import Tensor

Tensor(shape=[-1, 3], dtype=ms.float32)  # error[2.0]: MS406
