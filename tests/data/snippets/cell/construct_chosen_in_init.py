from mindspore import nn, ops


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(3, 2)
        self.construct = self.project

    def project(self, x):
        return self.dense(x)  # error: MS501

    def construct(self, x, label):
        return x


print(Net()(ops.ones((1, 4))))
