import mindspore as ms
from mindspore import Tensor, ops


def smoothed(depth, on, off):
    labels = Tensor([0, 1], ms.int32)
    on, off = Tensor(on, ms.float32), Tensor(off, ms.float32)
    return ops.OneHot()(labels, depth, on, off)  # warning: MS671 "worked out for 5"


smoothed(10, 0.9, 0.1 / 9)
smoothed(10, 0.9, 0.1 / 10)
smoothed(10, 0.9 + 0.1 / 10, 0.1 / 10)
smoothed(10, 0.9, 0.1)
smoothed(10, 1.0, 0.0)
smoothed(10, 0.9, 0.1 / 4)
