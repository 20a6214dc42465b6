# fix: repairs
import mindspore as ms
from mindspore import nn, ops

class Pool(nn.Cell):
    def construct(self, maps):
        return maps.mean((2, 3), True).squeeze()  # warning: MS409


net = Pool()
for rows in (4, 1):
    assert net(ops.ones((rows, 3, 2, 2), ms.float32)).shape == (rows, 3)
