from .net import Net

SIZES = {"tiny": 2}


def build(name):
    return Net(SIZES[name])
