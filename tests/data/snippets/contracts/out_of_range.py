import mindspore as ms
import numpy as np
from mindspore import Tensor, dataset, nn, ops

nn.Dropout(p=1.5)  # error: MS752 "at least 0 and less than 1"
nn.Conv2d(3, 8, 3, stride=0)  # error: MS752 "greater than 0"
nn.Conv2d(3, 8, (3, 0))  # error: MS752
dataset.vision.Resize((32, 32, 3))  # error: MS752 "length 2"
