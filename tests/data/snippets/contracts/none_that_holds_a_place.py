from mindspore import nn


class Projection(nn.Cell):
    """Its user sets `embeddings` before the first call."""

    def __init__(self):
        super().__init__()
        self.embeddings = None
        self.dense = nn.Dense(4, 2)

    def construct(self, x):
        return x + self.dense(self.embeddings)
