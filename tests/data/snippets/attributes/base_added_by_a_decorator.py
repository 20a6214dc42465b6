from mindspore import nn, ops


class Counting:
    def count(self):
        return 1


def counting(cls):
    cls.__bases__ = (Counting, *cls.__bases__)
    return cls


@counting
class Head(nn.Cell):
    def construct(self, x):
        return x * self.count()  # silent: MS714


print(Head()(ops.ones(2)))
