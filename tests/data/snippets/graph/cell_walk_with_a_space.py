import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.head = nn.Dense(2, 2)

    def construct(self, x):
        return x * len(self.head.trainable_params ())  # error: MS305


print(Net()(Tensor([1.0])))
