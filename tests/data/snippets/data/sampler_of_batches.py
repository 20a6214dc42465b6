import numpy as np
from mindspore import dataset


class Batches(dataset.Sampler):
    def __iter__(self):
        yield from ([0, 1], [2, 3])


class Nodes:
    def __len__(self):
        return 4

    def __getitem__(self, nodes):
        nodes = np.array(nodes, np.int32)
        return np.zeros(nodes.shape[0])


rows = dataset.GeneratorDataset(Nodes(), ["x"], sampler=Batches())
