# run: 2.10 (2.0 compiles for minutes)
import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE, max_call_depth=100)


class Triangle(nn.Cell):
    def total(self, n):
        if n < 1:
            return n
        return n + self.total(n - 1)  # error: MS314

    def construct(self, n):
        return self.total(n)


Triangle()(Tensor(3, ms.int32))
