from mindspore import Parameter, Tensor, nn

class Net(nn.Cell):
    def __init__(self):
        self.width = 2
        self.weight = Parameter(Tensor([1.0]))  # error: MS353
        super().__init__()


Net()
