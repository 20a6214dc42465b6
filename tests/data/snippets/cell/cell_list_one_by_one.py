# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

assert len(nn.CellList(nn.ReLU(), nn.Tanh())) == 2  # warning: MS357 "stays empty"
