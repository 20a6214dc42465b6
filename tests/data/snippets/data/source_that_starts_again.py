import mindspore.dataset as ds
import numpy as np


class Rows:
    def __init__(self):
        self._index = 0

    def __iter__(self):
        self._index = 0
        return self

    def __next__(self):
        if self._index >= 3:
            raise StopIteration
        self._index += 1
        return (np.ones(2),)


data = ds.GeneratorDataset(Rows(), ["x"])
assert [len(list(data)) for _ in range(2)] == [3, 3]
