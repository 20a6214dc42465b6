from mindspore import nn

class Stack(nn.Cell):
    def __init__(self, shared):
        super().__init__()
        self.parts = [nn.Dense(2, 2) for _ in range(2)]
        self.body = nn.SequentialCell(self.parts)
        self.activations = [nn.ReLU(), nn.Tanh()]
        self.borrowed = [shared]


assert len(Stack(nn.Dense(2, 2)).trainable_params()) == 4
