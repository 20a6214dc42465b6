# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
from mindspore.dataset import vision

x = ops.ones((2, 3, 8, 8), ms.float32)
conv = nn.Conv2d(3, 4, 3, padding=(1, 0))  # error: MS209, MS721
assert conv(x).shape == (2, 4, 8, 6)
reshape = ops.Reshape()
assert reshape(ops.shape(x)[0], -1).shape == (2, 192)  # error: MS209
assert vision.RandomHorizontalFlip(p=0.25).prob == 0.25  # error: MS703
assert nn.Conv2d(3, 4, 3, pad_mode="pads").pad_mode == "pad"  # error: MS705
assert ops.transpose(x, (0, 2, 1)).shape == (2, 8, 8, 3)  # error: MS508
assert Tensor(np.ones(2).asnumpy()).shape == (2,)  # error: MS710
