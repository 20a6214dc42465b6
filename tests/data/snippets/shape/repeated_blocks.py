# Blocks that are built alike stay apart: a change to one is none to the next.
# run: no (the functions are evaluated alone)
from mindspore import nn, ops


class Block(nn.Cell):
    def __init__(self, width):
        super().__init__()
        self.layers = nn.SequentialCell([nn.Dense(width, width)])

    def construct(self, x):
        return self.layers(x)


def blocks(count):
    return [Block(4) for _ in range(count)]


def narrowing_at_the_end():
    first, second, last = blocks(3)
    last.layers.append(nn.Dense(4, 2))
    return last(second(first(ops.ones((1, 4)))))


def narrowing_too_soon():
    first, second = blocks(2)
    first.layers.append(nn.Dense(4, 2))
    return nn.Dense(4, 1)(first(second(ops.ones((1, 4)))))  # error: MS501 "gets 2"
