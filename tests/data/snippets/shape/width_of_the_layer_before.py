# fix: repairs
import numpy as np
from mindspore import Tensor, nn


def build(hidden, classes):
    first = nn.Dense(4, hidden)
    # One logit for each class, so hidden = 8 does not do.
    return nn.SequentialCell(first, nn.Dense(classes, classes))


print(build(8, 3)(Tensor(np.ones((2, 4), np.float32))))  # error: MS501
