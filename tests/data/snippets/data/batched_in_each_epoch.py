import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision

data = ds.NumpySlicesDataset({"image": np.zeros((5, 8, 8, 3), np.uint8), "label": np.zeros(5, int)})
for epoch in range(3):
    for row in data.batch(2):  # error: MS459 "second step"
        print(epoch)
