import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Total(nn.Cell):
    def __init__(self):
        super().__init__()
        self.total = Tensor([0.0])

    def construct(self, x):
        updated = self.total + x
        self.total = updated  # error[2.0]: MS301
        return updated


net = Total()
assert [net(Tensor([1.0])).asnumpy()[0] for _ in range(2)] == [1, 2]
