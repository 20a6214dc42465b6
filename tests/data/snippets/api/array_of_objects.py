import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Node:
    key = 1


print(np.array([Node() for _ in range(3)])[0].key)
