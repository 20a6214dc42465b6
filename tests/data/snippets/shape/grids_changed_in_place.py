import numpy as np
from mindspore import Tensor

grids = np.meshgrid(np.arange(2), np.arange(3))
for i in range(len(grids)):
    grids[i] = grids[i][..., np.newaxis]
print(Tensor(np.transpose(np.concatenate(grids, axis=-1), [2, 1, 0])))
