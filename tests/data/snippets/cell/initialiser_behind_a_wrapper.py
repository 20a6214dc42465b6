from mindspore import Tensor, nn

def logged(function):
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


class Scale(nn.Cell):
    @logged
    def __init__(self, factor):
        super().__init__()
        self.factor = factor

    def construct(self, x):
        return x * self.factor


def build(settings):
    return Scale(*settings)


build([2.0])(Tensor([1.0]))
