# fix: repairs
from mindspore import context
from mindspore.nn import Cell
from mindspore.ops import ones

context.set_context(mode=context.GRAPH_MODE)


class Primer(Cell):
    def __init__(self):
        super().__init__()
        self.first = True

    def construct(self, x):
        if self.first:
            x = x * 10
            self.first = False  # error[2.0]: MS301  # warning[>=2.7]: MS301
        return x


net = Primer()
assert [net(ones(1)).asnumpy()[0] for _ in range(2)] == [10, 1]
