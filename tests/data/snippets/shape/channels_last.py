# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

vectors = nn.Embedding(20, 8)(ops.zeros((2, 6), ms.int32))
print(nn.Conv1d(8, 4, 3)(vectors))  # error: MS501
