import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision

data = ds.NumpySlicesDataset({"image": np.zeros((5, 8, 8, 3), np.uint8), "label": np.zeros(5, int)})
rows = data.create_tuple_iterator(num_epochs=1)
for row in rows:
    break
for row in rows:
    print(row[-1])
kept = list(data.create_tuple_iterator(num_epochs=1))
endless = data.create_dict_iterator()
for epoch in range(2):
    for row in kept:
        print(len(row))
    for row in endless:
        print(row.get("mask"), [*row.values()])
    for image, *others in data.create_tuple_iterator(num_epochs=1):
        print(len(data))
