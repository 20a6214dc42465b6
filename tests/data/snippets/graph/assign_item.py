# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Cache(nn.Cell):
    def __init__(self):
        super().__init__()
        self.rows = Tensor([0.0, 0.0])

    def construct(self, x):
        self.rows[0] = self.rows[0] + x[0]  # error[2.0]: MS301  # warning[>=2.7]: MS301 "items"
        return self.rows * 1


net = Cache()
assert [net(Tensor([1.0])).asnumpy()[0] for _ in range(2)] == [1, 2]
