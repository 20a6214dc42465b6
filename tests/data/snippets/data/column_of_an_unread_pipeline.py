import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

d = ms.dataset.NumpySlicesDataset({"a": [1, 2]})
d = d.map(lambda v: v, input_columns=["b"])  # warning: MS451
