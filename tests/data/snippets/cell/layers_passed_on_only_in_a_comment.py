from mindspore import nn


class Stack(nn.Cell):
    def __init__(self):
        super().__init__()
        self.parts = [nn.Dense(2, 2) for _ in range(2)]  # warning: MS354
        # self.body = nn.SequentialCell(self.parts)
        self.depth = len (self.parts)


Stack()
