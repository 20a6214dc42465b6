import numpy as np

import mindspore as ms
from mindspore import Tensor, nn, ops

x = ops.ones((2, 12))
batch, length, width = x.shape  # error: MS521 "3 names cannot take 2 sizes"
height, width = x.shape[1:]  # error: MS521
query, key, value = ops.split(x, 3, axis=1)  # error: MS715
query, key, value = map(ops.relu, (x, x))  # error: MS715
one, two, three = x  # error: MS521 "2 rows"
