from mindspore import Tensor, nn


class NormalHead(nn.Dense):
    pass


class Net(nn.Cell):
    def construct(self, x):
        x = nn.LayerNorm((2,))(x)  # information: MS355
        return NormalHead(2, 1)(x)  # warning: MS355


print(Net()(Tensor([[1.0, 2.0]])))
