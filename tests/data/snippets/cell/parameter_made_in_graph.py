import mindspore as ms
from mindspore import Parameter, Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Net(nn.Cell):
    def construct(self, x):
        return x * Parameter(Tensor([1.0]), name="gain")  # error: MS355


Net()(Tensor([1.0]))
