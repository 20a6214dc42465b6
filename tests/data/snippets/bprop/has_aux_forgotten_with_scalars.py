# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn, ops


def with_its_part(x):
    a = (x * 2).sum()
    b = a + (x * 3).sum()
    return b, a


def with_a_statistic(x):
    return (x * 5).sum(), x.mean()


x = Tensor([1.0])
(b, a), dx = ms.value_and_grad(with_its_part)(x)  # warning: MS110
assert dx[0] == 5
(c, _), dx = ms.value_and_grad(with_a_statistic)(x)  # warning: MS110
assert c == dx[0] == 5
