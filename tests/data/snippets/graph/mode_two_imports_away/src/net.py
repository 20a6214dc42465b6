from mindspore import nn

class Net(nn.Cell):
    def __init__(self, width):
        super().__init__()
        self.dense = nn.Dense(width, width)

    def construct(self, x):
        del_me = x
        del del_me  # error: MS303
        return self.dense(x)
