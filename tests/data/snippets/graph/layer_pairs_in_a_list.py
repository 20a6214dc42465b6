from mindspore import nn

class Stack(nn.Cell):
    def __init__(self):
        super().__init__()
        self.pairs = [(nn.Dense(2, 2), nn.ReLU()) for _ in range(2)]  # warning: MS354

    def construct(self, x):
        for dense, activation in self.pairs:
            x = activation(dense(x))
        return x


assert Stack().trainable_params()
