import mindspore as ms
from mindspore import Tensor, nn, ops

class Net(nn.Cell):
    def construct(self, x):
        return x + ops.zeros((8, 3), ms.float32)  # warning: MS404


Net().set_inputs(Tensor(shape=[None, 3], dtype=ms.float32))
