from mindspore import nn


class Probe(nn.Cell):
    def __init__(self):
        self.linear = nn.Dense(2, 1)  # information: MS353


Base = Probe


class Deep (Base):
    def __init__(self):
        nn.Cell.__init__(self)
        Base.__init__(self)
