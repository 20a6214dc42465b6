from mindspore import nn


def describe(layer):
    name = layer.__class__.__name__
    if name.find("Conv") != -1:
        print(layer.weight.shape)
    elif "BatchNorm" in type(layer).__name__:
        print(layer.gamma.shape)


describe(nn.Conv2d(3, 4, 1))
describe(nn.BatchNorm1d(4))
describe(nn.ReLU())
