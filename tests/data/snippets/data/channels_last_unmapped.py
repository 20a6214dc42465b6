# fix: repairs
import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision

data = ds.NumpySlicesDataset({"image": np.zeros((5, 8, 8, 3), np.uint8), "label": np.zeros(5, int)})
for image, _ in data.batch(2):
    print(nn.Conv2d(3, 2, 3)(image.float()))  # error: MS501 "3 channels"
