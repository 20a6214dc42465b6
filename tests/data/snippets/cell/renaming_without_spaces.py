import mindspore as ms
from mindspore import Tensor


def make_taps():
    taps = [ms.Parameter(Tensor([1.0]), name="tap") for i in range(2)]  # silent: MS356
    taps[1].name="other"
    return ms.ParameterTuple(taps)


make_taps()
