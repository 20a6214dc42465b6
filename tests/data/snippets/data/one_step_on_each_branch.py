import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision


def make():
    return ds.NumpySlicesDataset({"x": np.ones((6, 2))}).map(np.abs).shuffle(2)


data, shuffles = make(), np.random.rand() > 0.5
if shuffles:
    batches = data.shuffle(4).batch(2)
if not shuffles:
    batches = data.batch(2)
first, second = make(), make()
print(list(batches), list(first.batch(2)), list(second.batch(3)))
for epoch in range(2):
    print(list(make().batch(2)))
