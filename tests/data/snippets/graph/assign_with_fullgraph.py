# releases: 2.10
# run: 2.10 (2.0 has no fullgraph)
import mindspore as ms
from mindspore import Tensor, nn

class Counter(nn.Cell):
    def __init__(self):
        super().__init__()
        self.calls = 0

    @ms.jit(fullgraph=True)
    def construct(self, x):
        self.calls += 1  # error: MS301 "STRICT"
        return x * self.calls


Counter()(Tensor([1.0]))
