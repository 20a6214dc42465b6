# run: no (nothing calls the Cells)
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Skip(nn.Cell):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 3, 3, pad_mode="valid")

    def construct(self, x):  # msls: input f32[N,3,H,W]
        return x + self.conv(x)  # error: MS503 "H meets H - 2"


class Head(nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(12, 2)

    def construct(self, x, scale=2):
        # msls: input [N,3,L]
        return self.dense(ops.flatten(x[:, :, ::2])) * scale  # information: MS513 "((L + 1) // 2) * 3"
