import numpy as np
from mindspore import Tensor, nn

rows = np.ones((4, 6), np.float32)
rows.shape = (8, 3)
nn.Dense(3, 2)(Tensor(rows))

rows = np.ones((4, 6), np.float32)
rows.resize((8, 3))
nn.Dense(3, 2)(Tensor(rows))
