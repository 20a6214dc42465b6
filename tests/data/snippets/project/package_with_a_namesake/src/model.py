from mindspore import nn


class Net(nn.Cell):
    pass
