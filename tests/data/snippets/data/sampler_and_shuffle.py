# fix: repairs
import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision

sampler = ds.DistributedSampler(2, 0)
data = ds.NumpySlicesDataset([1, 2, 3, 4], sampler=sampler, shuffle=True)  # error: MS460 "sampler"
print(list(data))
