# fix: repairs
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn

class Net(nn.Cell):
    def construct(self, x):
        return np.ones(2, np.float32)  # error: MS316


ms.export(Net(), Tensor([1.0]), file_name="net", file_format="MINDIR")
