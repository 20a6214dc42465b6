import pickle

import numpy as np
from mindspore import nn


def flat(x):
    return nn.Flatten(x, begin=1)  # error: MS703


print(flat(pickle.loads(pickle.dumps(np.ones((2, 2))))).shape)  # silent: MS702
