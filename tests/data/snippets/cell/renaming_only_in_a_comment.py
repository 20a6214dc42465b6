import mindspore as ms
from mindspore import Tensor


class Run:
    def __init__(self, name):
        self.name = name


# Later: tap.name = "tap0"
taps = ms.ParameterTuple([ms.Parameter(Tensor([1.0]), name="tap") for i in range(2)])  # error: MS356
