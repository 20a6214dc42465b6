from mindspore import Parameter, Tensor, nn

class Gates(nn.Cell):
    def __init__(self):
        super().__init__()
        self.first = Parameter(Tensor([1.0]), name="weight")
        self.second = Parameter(Tensor([2.0]), name="weight")


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.gates = Gates()


nn.SGD(Net().trainable_params())
