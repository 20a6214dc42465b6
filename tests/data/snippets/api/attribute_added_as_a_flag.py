import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Decoder(nn.Cell):
    def construct(self, x):
        return x if self.is_first_step else x * 2


net = nn.SequentialCell(Decoder())
net.add_flags_recursive(is_first_step=True)
print(net(ops.ones((2, 3))))
