# run: no (the script that fails is not the main one)
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(nn.Module)  # error: MS701
