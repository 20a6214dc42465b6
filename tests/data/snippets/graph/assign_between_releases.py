# releases: 2.0 2.3 2.10
# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Counter(nn.Cell):
    def __init__(self):
        super().__init__()
        self.calls = 0

    def construct(self, x):
        self.calls += 1  # error[2.0]: MS301  # information[>=2.3]: MS301 "works in PyNative and under LAX"
        return x * self.calls


net = Counter()
assert [net(Tensor([1.0])).asnumpy()[0] for _ in range(2)] == [1, 2]
