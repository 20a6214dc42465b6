from mindspore import Tensor, nn

class Masked(nn.Cell):
    def construct(self, x, mask):
        return x * mask


nn.SequentialCell([Masked()])(Tensor([1.0]))  # error: MS351
