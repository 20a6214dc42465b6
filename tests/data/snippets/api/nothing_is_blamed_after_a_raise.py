# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

image = Tensor(1, 4, 16, 16)  # error: MS713
maps = nn.Conv2d(4, 8, 3)(image)
print(ops.concat((maps, maps), 1).transpose(0, 2, 3, 1)[:, 0].shape)
