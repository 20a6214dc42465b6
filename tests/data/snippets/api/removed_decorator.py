# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

@ms.ms_function  # error[2.10]: MS701 "it works in 2.0–2.5"
def double(x):
    return x * 2


print(double(Tensor([1.0])))
