import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(1, 6, 5)
        self.param = ms.Parameter(ms.Tensor([1.0]))
        self.b = nn.ReLU()


teacher = Net()
teacher.trainable_params()
student = Net()
for weight in teacher.get_parameters():
    weight.requires_grad = False
nn.SGD(student.trainable_params())
nn.SGD([weight for weight in Net().trainable_params() if "conv" in weight.name])
