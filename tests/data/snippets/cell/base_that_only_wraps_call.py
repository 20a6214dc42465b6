from mindspore import Tensor, nn

class Logged(nn.Cell):
    def __call__(self, *args, **kwargs):
        return super().__call__(*args, **kwargs)


class Double(Logged):
    def construct(self, x):
        return x * 2


Double()(Tensor([1.0]))
