import mindspore as ms
import numpy as np
from mindspore import nn
from mindspore.dataset import GeneratorDataset

np.save("scan.npy", np.ones((20, 20), "float32"))


def patches():
    scan = np.load("scan.npy")
    top, left = (scan.shape[0] - 8) // 2, (scan.shape[1] - 8) // 2
    yield (np.expand_dims(scan[top : top + 8, left : left + 8], 0).astype(np.float32),)


for (batch,) in GeneratorDataset(patches, ["scan"]).batch(1):
    features = nn.Flatten()(nn.Conv2d(1, 2, 3)(batch.astype(ms.float32)))
    print(nn.Dense(2 * 8 * 8, 2)(features))
    print(nn.Dense(2 * 6 * 6, 2)(features))  # error: MS501
