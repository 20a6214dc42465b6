# run: no (the labels come from a data set)
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


def step(labels):
    logits = nn.AvgPool2d(4, 4)(ops.ones((2, 10, 4, 4)))
    return nn.CrossEntropyLoss()(logits, labels)  # warning: MS511 "stray unit axes"
