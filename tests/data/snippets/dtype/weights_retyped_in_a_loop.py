import importlib

import mindspore as ms
from mindspore import nn, ops


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(2, 2)
        self.activation = vars(importlib.import_module("".join(["mindspore", ".nn"])))["ReLU"]()
        for name, weight in self.parameters_and_names():
            if name.endswith("weight"):
                weight.set_dtype(ms.float64)

    def construct(self, x):
        return x.matmul(self.dense.weight)  # silent: MS754


print(Net()(ops.ones((2, 2), ms.float64)))
