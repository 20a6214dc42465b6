from mindspore import nn


class Probe(nn.Cell):
    """Extend it as in `class Deep(Probe)`."""

    def __init__(self):
        self.linear = nn.Dense(2, 1)  # warning: MS353
