import mindspore as ms
import numpy as np
from mindspore import Tensor, dataset, nn, ops

rows = dataset.NumpySlicesDataset([1, 2, 3, 4], ["x"]).shuffle(4)
rows = rows.batch(0)  # error: MS752 "`batch_size`"
