# releases: 2.0
# run: no (it is wrong without raising)
# fix: repairs
import numpy as np
from mindspore import Tensor

x = Tensor(np.ones((2, 3), np.float32))
best = x.max(  # warning: MS723  # the max of each row
    1
)[0x0]
