import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
from samples import in_both_modes, maps

A = Tensor(np.array([[1.0, 5.0, 2.0], [4.0, 3.0, 2.0]], np.float32))


class Pool(nn.Cell):
    def construct(self, x):
        return x.max(-1), x[0].min(1, True)


def old_extremes():
    return A.max(1), A.min(0, True), A.max(1).sum(), A.max(1, True).sum()


def old_extremes_of_an_unknown_input():
    return in_both_modes(Pool, maps())


def old_repeat():
    return A.repeat(2), A.repeat(2, 1), A.repeat(repeats=3, axis=0), A.repeat([1, 2], 0)


def old_chain_of_repeats():
    return A.repeat(2, axis=0).repeat(3, axis=1)


def old_item():
    return A.item(4), A.item((1, 2))


def old_moved_parameter():
    collector = ms.SummaryCollector("summary", 10, {"collect_metric": False}, False)
    return collector._collect_specified_data == {"collect_metric": False}


def old_default():
    x = Tensor([1.0, float("nan")])
    return ops.IsClose()(x, x)
