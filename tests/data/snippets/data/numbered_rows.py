# fix: repairs
import mindspore.dataset as ds
import numpy as np
from mindspore import nn


class Readings:
    def __init__(self, count):
        self.rows = []
        for _ in range(count):
            self.rows.append(np.random.rand(6))

    def __getitem__(self, index):
        return self.rows[index], index

    def __len__(self):
        return len(self.rows)


def show(data):
    for step, x, y in enumerate(data):  # error: MS452 "`enumerate`"
        print(step, x, y)


def train(data):
    for x, _ in data:
        print(nn.Dense(6, 2)(x))  # error: MS601 "float64"


train(ds.GeneratorDataset(Readings(1200), ["x", "y"]).batch(600))
show(ds.GeneratorDataset(Readings(2), ["x", "y"]))
