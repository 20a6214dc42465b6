import importlib

from mindspore import nn

Base = importlib.import_module("mindspore." + "nn".strip()).__dict__["Cell"]


class Block(Base):
    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(2, 2)


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.block = Block()


nn.SGD(Net().trainable_params())  # silent: MS655
