# run: no (2.0 crashes the process)
import mindspore as ms
from mindspore import nn, ops

net = nn.Dense(2, 1)
ms.grad(net, None, net.get_parameters())(ops.ones((1, 2), ms.float32))  # error: MS109
