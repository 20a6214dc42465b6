# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, dataset, nn, ops

net = nn.Dense(3, 2)
ms.save_checkpoint("a.ckpt", net)  # error: MS751
