# releases: 2.10
# run: 2.10 (2.0 has no syntax levels)
import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE, jit_syntax_level=ms.STRICT)


class Counter(nn.Cell):
    def __init__(self):
        super().__init__()
        self.calls = 0

    def construct(self, x):
        self.calls += 1  # information: MS301
        return x * self.calls


net = Counter()
net.set_jit_config(ms.JitConfig(jit_syntax_level="LAX"))
net(Tensor([1.0]))
