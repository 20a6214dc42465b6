import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision


class Counter:
    def __init__(self):
        self.done = 0

    def __iter__(self):  # warning: MS461 "one pass"
        return self

    def __next__(self):
        if self.done == 3:
            raise StopIteration
        self.done += 1
        return (self.done,)


data = ds.GeneratorDataset(Counter(), ["n"])
