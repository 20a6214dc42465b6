# fix: repairs
import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision

data = ds.NumpySlicesDataset({"image": np.zeros((5, 8, 8, 3), np.uint8), "label": np.zeros(5, int)})
data = data.map([vision.HWC2CHW(), transforms.TypeCast(ms.int32)], "image").batch(5)
for image, _ in data:
    print(nn.Conv2d(3, 2, 3)(image))  # error: MS601
