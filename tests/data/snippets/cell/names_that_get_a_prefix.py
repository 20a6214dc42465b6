import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Scale(nn.Cell):
    def __init__(self):
        super().__init__()
        self.gain = ms.Parameter(Tensor([1.0]), name="gain")


class Step(nn.Cell):
    def __init__(self, network):
        super().__init__(auto_prefix=False)
        self.network = network
        self.weights = ms.ParameterTuple(network.trainable_params())


Step(nn.SequentialCell(Scale(), Scale()))
