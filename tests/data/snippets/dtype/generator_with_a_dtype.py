import numpy as np
from mindspore import Tensor, nn

generator = np.random.default_rng(0)
nn.Dense(3, 2)(Tensor(generator.standard_normal((4, 3), np.float32)))
nn.Dense(3, 2)(Tensor(generator.random(size=(4, 3), dtype=np.float32)))
