import mindspore as ms
from mindspore import Tensor, nn

class Masked(nn.Cell):
    def construct(self, x, mask):
        return x * mask

    def bprop(self, x, mask, out, dout):
        return dout * mask, None  # error[2.0]: MS104


ms.grad(Masked())(Tensor([1.0]), Tensor([1.0]))
