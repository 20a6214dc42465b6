import mindspore as ms
from mindspore import nn, ops

net = nn.Dense(3, 2)
for weight in net.get_parameters():
    weight.set_dtype(ms.float64)
print(net(ops.ones((2, 3), ms.float64)))
print(net(ops.ones((2, 3))))  # error: MS601 "has float64 weights"


class Stack(nn.Cell):
    def __init__(self):
        super().__init__()
        self.weights = ms.ParameterTuple(ms.Parameter(ops.ones((3, 3)), f"w{n}") for n in range(30))

    def construct(self, x):
        return ops.matmul(x, self.weights[14])


stack = Stack()
for weight in stack.get_parameters():
    weight.set_dtype(ms.float64)
print(stack(ops.ones((2, 3), ms.float64)))
