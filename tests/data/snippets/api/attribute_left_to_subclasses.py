import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Base(nn.Cell):
    def count(self):
        clients = self.clients  # information: MS714
        return len(clients)
