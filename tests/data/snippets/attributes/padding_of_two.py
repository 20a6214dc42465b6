# fix: repairs
import mindspore as ms
from mindspore import nn, ops

conv = nn.Conv2d(1, 1, 3, pad_mode="pad", padding=(1, 2))  # error: MS209
conv(ops.ones((1, 1, 4, 4), ms.float32))
