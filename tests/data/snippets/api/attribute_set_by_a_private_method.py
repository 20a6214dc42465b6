# run: 2.0 (the method is private)
from mindspore import nn, ops


class Joints(nn.Cell):
    def __init__(self):
        super().__init__()
        self._set_attr_for_tensor("parents", ops.ones((2,)))

    def construct(self, x):
        return x + self.parents  # silent: MS714


print(Joints()(ops.ones((2,))))
