from mindspore import nn, ops


class Gate(nn.Cell):
    def __init__(self, activation):
        super().__init__()
        made = nn.get_activation(activation) if isinstance(activation, str) else activation()
        self.__setattr__("step{}".format(1), made)

    def construct(self, x):
        return self.step1(x)


gates = nn.SequentialCell(Gate("sigmoid"), Gate(nn.ReLU))
print(nn.Dense(4, 2)(gates(ops.ones((2, 3)))))  # error: MS501
