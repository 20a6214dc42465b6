import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision


def numbers():
    yield from [(1,), (2,)]


data = ds.GeneratorDataset(numbers(), ["n"])  # information[2.0]: MS461 "once"
print(list(data))
