# options: --mode graph
import mindspore as ms
from mindspore import Tensor, nn


class Counter(nn.Cell):
    def __init__(self):
        super().__init__()
        self.total = Tensor([0.0])

    def construct(self, x):
        self.total = self.total + x  # error[2.0]: MS301  # information[>=2.7]: MS301
        return self.total


print(Counter()(Tensor([1.0])))
