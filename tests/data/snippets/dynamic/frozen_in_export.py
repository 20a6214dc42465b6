import mindspore as ms
from mindspore import Tensor, nn

class Net(nn.Cell):
    def construct(self, x):
        return x.reshape((8, -1))  # warning: MS404


ms.export(Net(), Tensor(shape=[None, 2, 3], dtype=ms.float32), file_name="net", file_format="MINDIR")
