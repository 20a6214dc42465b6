# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

net = nn.SequentialCell(nn.Conv2d(3, 4, 1), nn.BatchNorm2d(4))


def freeze(cells):
    for _, cell in cells:
        if isinstance(cell, nn.BatchNorm2d):
            cell.weight.requires_grad = False  # warning: MS702 "did you mean `gamma`"
        elif isinstance(cell, nn.Conv2d):
            print(cell.weight.shape, cell.kernel_size)


freeze(net.cells_and_names())
