# releases: 2.10
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


class Config:
    device = "GPU"


class Net(nn.Cell):
    def construct(self, x):
        if Config.device == "GPU":
            y = x + 1
        return y


print(Net()(ops.ones(1)))
