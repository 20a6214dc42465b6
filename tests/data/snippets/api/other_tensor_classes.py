import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

try:
    import torch
    from sharding import Sharded
except ImportError:
    Sharded = bytes


def local(x: Tensor):
    return x.to_local() if isinstance(x, Sharded) else x


def convert(x: "torch.Tensor"):
    return x.cpu()


print(local(Tensor([1.0])))
