import os

from mindspore import Tensor
from shared import padded

print(Tensor(padded(len(os.listdir(".")), 1)))
