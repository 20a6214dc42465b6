import mindspore as ms
from mindspore import Tensor, nn

class Config:
    mode = 0


class Net(nn.Cell):
    def construct(self, x):
        return x * len({1, 2})  # warning: MS303


ms.set_context(mode=Config.mode)
Net()(Tensor([1.0]))
