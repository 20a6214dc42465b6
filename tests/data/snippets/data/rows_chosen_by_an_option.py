import os

import mindspore.dataset as ds
import numpy as np


class Samples:
    def __init__(self, is_training):
        self.is_training = is_training

    def __getitem__(self, index):
        if self.is_training:
            return np.ones(3), index
        return (np.ones(3),)

    def __len__(self):
        return 2


is_training = os.getpid() % 2 == 0
if is_training:
    data = ds.GeneratorDataset(Samples(is_training), ["x", "y"])
else:
    data = ds.GeneratorDataset(Samples(is_training), ["x"])
print(list(data))
