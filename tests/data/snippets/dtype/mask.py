# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(ops.ones((2, 3)).masked_fill(ops.ones((2, 3)), 0.0))  # error: MS604 "bool mask"
