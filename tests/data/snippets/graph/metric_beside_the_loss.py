import mindspore as ms
from mindspore import Tensor


def forward(w):
    loss = (w * w).sum()
    return loss, Tensor(w.asnumpy().mean())  # silent: MS316


assert ms.value_and_grad(forward)(Tensor([3.0]))[1] == 6
