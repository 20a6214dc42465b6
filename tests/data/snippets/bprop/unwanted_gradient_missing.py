# releases: 2.0 2.3 2.7 2.8 2.10
import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Masked(nn.Cell):
    def construct(self, x, mask):
        return x * mask

    def bprop(self, x, mask, out, dout):
        return (dout * mask,)  # error[>=2.8]: MS104


ms.grad(Masked())(Tensor([1.0]), Tensor([1.0]))
