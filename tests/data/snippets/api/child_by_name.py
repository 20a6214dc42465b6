import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

from collections import OrderedDict

block = nn.SequentialCell(OrderedDict(conv=nn.Conv2d(3, 4, 1), bn=nn.BatchNorm2d(4)))
print(block.conv.weight.shape)
print(block.bn.running_mean)  # error: MS702 "`moving_mean`"
