# fix: repairs
import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision

data = ds.NumpySlicesDataset({"image": np.zeros((5, 8, 8, 3), np.uint8), "label": np.zeros(5, int)})
for row in data.batch(2, True).create_dict_iterator(num_epochs=1):
    print(nn.CrossEntropyLoss()(ops.ones((2, 4)), row["label"]))  # error: MS603
