from mindspore import Tensor, nn, ops

class Repeat(nn.Cell):
    def __init__(self, times=2):
        super().__init__()
        self.times = (times,) if isinstance(times, int) else tuple(times)

    def construct(self, x):
        return ops.tile(x, self.times)


Repeat(3)(Tensor([1.0]))
Repeat([3])(Tensor([1.0]))
