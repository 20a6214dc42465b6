import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

class Norm(nn.GroupNorm):
    def __init__(self, scale=1, **kwargs):
        super().__init__(**kwargs)
