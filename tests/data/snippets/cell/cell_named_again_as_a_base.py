from mindspore import nn


class Generating:
    def __init__(self):
        self.beams = 1


class Pretrained(nn.Cell, Generating):
    def __init__(self):
        super().__init__()


class Bert(Pretrained, nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(2, 2)


print(Bert())
