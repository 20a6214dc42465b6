# releases: 2.0
import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision

from mindspore.dataset.vision import c_transforms, py_transforms

data = ds.NumpySlicesDataset({"image": np.zeros((5, 8, 8, 3), np.uint8), "label": np.zeros(5, int)})
data = data.map(c_transforms.Resize((6, 6)), "image")
steps = [py_transforms.ToPIL(), py_transforms.ToTensor(), py_transforms.Normalize([0.5] * 3, [0.5] * 3)]
for image, _ in data.map(steps, "image").batch(5):
    print(nn.Dense(3 * 8 * 8, 2)(image.reshape(5, -1)))  # error: MS501 "108"
