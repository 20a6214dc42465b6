from types import MethodType

from mindspore import nn, ops


def translate(cell, name):
    made = {}
    exec("def made(self, x, rows, columns): return x[rows] + x[columns]", made)
    setattr(cell, name, MethodType(made["made"], cell))


class OnGraph(nn.Cell):
    def __init__(self):
        super().__init__()
        translate(self, "construct")

    def construct(self, x, graph):
        return ops.Flatten()([vertex.value for vertex in graph.vertices])


print(OnGraph()(ops.ones((3, 2)), 0, 1))
