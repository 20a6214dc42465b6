# fix: repairs
import mindspore as ms
from mindspore import nn, ops

class Means(nn.Cell):
    def construct(self, x):
        return x.reshape(4, -1).mean(axis=1)  # warning: MS404


net = Means()
for rows in (4, 2):
    assert net(ops.ones((rows, 2, 4), ms.float32)).shape == (rows,)
