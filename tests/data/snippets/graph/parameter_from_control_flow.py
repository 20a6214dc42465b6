# options: --device-target Ascend
import mindspore as ms
from mindspore import Parameter, Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Pick(nn.Cell):
    def __init__(self):
        super().__init__()
        self.floor = Parameter(Tensor([0.0]), name="floor")

    def construct(self, x):
        if x.sum() > 0:
            return x
        return self.floor  # information: MS319


Pick()(Tensor([1.0]))
