# run: no (gin is not installed)
import gin
from mindspore import nn


@gin.configurable
class Net(nn.Cell):
    def __init__(self, width):
        super().__init__()
        self.dense = nn.Dense(width, 2)

    def construct(self, x):
        return self.dense(x)


nn.Adam(Net().trainable_params())
