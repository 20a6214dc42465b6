# fix: repairs
import numpy as np
from mindspore import Tensor, ops

def same(x):
    return x


print(ops.Custom(same, lambda s: s, np.float32, "pyfunc")(Tensor([1.0])))  # error: MS208
