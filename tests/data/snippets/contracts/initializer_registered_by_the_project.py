from mindspore import nn
from mindspore.common.initializer import Initializer, _register


@_register("halves")
class Halves(Initializer):
    def _initialize(self, arr):
        arr[...] = 0.5


print(nn.Dense(2, 2, weight_init="halves").weight.asnumpy())  # silent: MS752
