"""Networks for the tests of `--shapes`, whose real shapes the tests record."""

from collections import OrderedDict
from functools import partial

import mindspore as ms
import numpy as np
from mindspore import nn, ops

BUILDERS = {}


def registered(builder):
    BUILDERS[builder.__name__] = builder
    return builder


class Residual(nn.Cell):
    def __init__(self, narrow, wide, stride, norm):
        super().__init__()
        self.body = nn.SequentialCell(nn.Conv2d(narrow, wide, 3, stride), norm(wide), nn.ReLU())
        self.shortcut = nn.Conv2d(narrow, wide, 1, stride, has_bias=True)

    def construct(self, x):
        return self.body(x) + self.shortcut(x)


class Classifier(nn.Cell):
    def __init__(self, widths, classes=10):
        super().__init__()
        norm = partial(nn.BatchNorm2d, momentum=0.99)
        pairs = zip([3, *widths], widths)
        self.stages = nn.CellList([Residual(a, b, 2, norm) for a, b in pairs])
        self.head = nn.SequentialCell(
            OrderedDict(flatten=nn.Flatten(), dense=nn.Dense(widths[-1], classes))
        )

    def construct(self, image):
        for stage in self.stages:
            image = stage(image)
        return self.head(image.mean((2, 3), True))


@registered
def classifier(depth=2):
    return Classifier([4 * 2**n for n in range(depth)])


class Attention(nn.Cell):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.qkv = nn.Dense(width, 3 * width, has_bias=False)
        self.softmax = nn.Softmax()
        self.norm = nn.LayerNorm((width,))

    def construct(self, x):
        batch, length, width = x.shape
        packed = self.qkv(x).reshape(batch, length, 3, self.heads, width // self.heads)
        query, key, value = ops.unstack(packed.transpose(2, 0, 3, 1, 4))
        weights = self.softmax(ops.matmul(query, key.swapaxes(-1, -2)))
        return self.norm(ops.matmul(weights, value).swapaxes(1, 2).reshape(batch, -1, width))


class Tagger(nn.Cell):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(30, 8)
        self.bias = ms.Parameter(ms.Tensor(np.zeros((1, 1, 8)), ms.float32))
        self.attention = Attention(8, 2)
        self.lstm = nn.LSTM(8, 5, num_layers=2, batch_first=True, bidirectional=True)
        self.mix = nn.MultiheadAttention(10, 2, batch_first=True)
        self.tags = nn.Dense(10, 3)

    def construct(self, ids):
        states, _ = self.lstm(self.attention(self.words(ids) + self.bias))
        return self.tags(self.mix(states, states, states)[0])


class Misfit(nn.Cell):
    def __init__(self):
        super().__init__()
        self.head = nn.Dense(12, 2)

    def construct(self, x):
        return self.head(ops.flatten(x))
