# fix: repairs
import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision

data = ds.NumpySlicesDataset({"image": np.zeros((5, 8, 8, 3), np.uint8), "label": np.zeros(5, int)})
data = data.map(vision.HWC2CHW(), "image", column_order=["label", "image"])  # error: MS460 "project"
print(next(iter(data)))
