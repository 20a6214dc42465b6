import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

try:
    from mindspore import mint
except ImportError:
    mint = None

jit = ms.jit if hasattr(ms, "jit") else ms.ms_function
if hasattr(ops, "ResizeBilinear"):
    resize = ops.ResizeBilinear((4, 4))
if tuple(map(int, ms.__version__.split(".")[:2])) >= (2, 6):
    ms.set_device("CPU")
fallback = getattr(ops, "nothing_like_it", None)


def pick_sum():
    def new(x):
        return ops.logsumexp(x, 0, keepdim=True)

    def old(x):
        return ops.logsumexp(x, 0, keep_dims=True)

    return old if ms.__version__.startswith("2.0") else new


x = Tensor([1.0, 2.0])
print(pick_sum()(x), mint is not None and mint.add(x, x))
