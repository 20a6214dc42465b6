import mindspore as ms
from mindspore import nn

net = nn.Dense(2, 2)
ms.save_checkpoint(net, "twice.ckpt")
ms.load_checkpoint("twice.ckpt")  # information: MS878
ms.load_param_into_net(net, ms.load_checkpoint("twice.ckpt"))
