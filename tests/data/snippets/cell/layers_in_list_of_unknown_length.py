from mindspore import nn

class Mlp(nn.Cell):
    def __init__(self, widths):
        super().__init__()
        self.hidden = [nn.Dense(a, b) for a, b in zip(widths, widths[1:])]  # warning: MS354
        self.heads = []  # warning: MS354
        for width in widths:
            self.heads.append(nn.Dense(width, 1))
