import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.debug = False

    def construct(self, x):
        if self.debug:
            import pdb  # error[2.0]: MS303
        return x


Net()(Tensor([1.0]))
