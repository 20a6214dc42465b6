# fix: repairs
from mindspore import Tensor, nn


class Doubler(nn.Cell):
    def forward_features(self, x):
        return x * 2

    def forward(self, x):  # error: MS352
        return self.forward_features(x)


print(Doubler()(Tensor([1.0])))
