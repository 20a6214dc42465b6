import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class U(nn.Cell):
    def __init__(self, kind):
        super().__init__()
        self.after = kind

    def construct(self, x):
        if type(self.after) is nn.ReLU:
            x = self.after(x)
        if type(self.after) == nn.ReLU:
            x = self.after(x)
        if not isinstance(self.after, type):
            x = self.after(x)
        if isinstance(self.after, (nn.Cell, ops.Primitive)):
            x = self.after(x)
        if self.after.__class__.__name__ == "ReLU":
            x = self.after(x)
        import inspect

        if not inspect.isclass(self.after):
            x = self.after(x)
        return x


print(U(nn.ReLU)(ops.ones((1,))))
