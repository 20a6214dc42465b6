import mindspore as ms
from mindspore import Tensor, nn, ops


def moved(x):
    return x.cuda()


x = Tensor([1.0])
device = "cuda" if ms.get_context("device_id") == 99 else "cpu"
if device == "cuda":
    x = moved(x)
if hasattr(x, "cuda"):
    x = x.cuda()
has_gpu = device == "cuda"
x = x.cuda() if has_gpu else x


def place(name):
    if name != "cuda":
        return x
    return x.cuda()


place(device)
