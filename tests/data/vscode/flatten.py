import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


class Flatten(nn.Cell):
    def construct(self, images):
        return ops.reshape(images, (4, 6))


net = Flatten()
net.set_inputs(Tensor(shape=[None, 2, 3], dtype=ms.float32))
print(net(Tensor(np.ones((3, 2, 3), np.float32))))
