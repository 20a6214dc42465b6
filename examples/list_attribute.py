"""An encoder that, as in PyTorch, gives LayerNorm a number, where MindSpore needs a tuple."""

from mindspore import nn, ops


class Encoder(nn.Cell):
    def __init__(self, width):
        super().__init__()
        self.project = nn.Dense(width, width)
        self.norm = nn.LayerNorm(width)

    def construct(self, tokens):
        return self.norm(tokens + self.project(tokens))


print(Encoder(16)(ops.ones((2, 5, 16))).shape)
