from mindspore import Tensor, nn


class Net(nn.Cell):
    def construct(self, x):
        # This is the head.
        head = nn.Dense(2, 1)  # warning: MS355
        return head(x)


print(Net()(Tensor([[1.0, 2.0]])))
