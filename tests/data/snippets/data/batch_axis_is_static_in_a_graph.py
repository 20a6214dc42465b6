# options: --mode graph
import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision


class Rows(nn.Cell):
    def construct(self, x):
        rows = []
        for place in range(x.shape[0]):
            rows.append(x[place])
        return ops.stack(rows) + ops.stack(ops.unstack(x)) + ops.ones(x.shape, x.dtype)


for (x,) in ds.NumpySlicesDataset(np.ones((5, 3), np.float32)).batch(2):
    print(Rows()(x))
