import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.act = nn.ReLU()

    def construct(self, x):
        switch = self.act.set_train
        switch(False)  # error[2.0]: MS301
        return self.act(x)


print(Net()(Tensor([1.0])))
