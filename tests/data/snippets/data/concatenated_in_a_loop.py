import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision

data = ds.NumpySlicesDataset({"x": np.ones(2)})
for part in range(11):
    data = data + ds.NumpySlicesDataset({"x": np.ones(2)})
print(data.split([20, 4]))
