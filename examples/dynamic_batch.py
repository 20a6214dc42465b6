"""A classifier that is declared for any batch size, and yet has one written into it."""

import mindspore as ms
from mindspore import Tensor, nn, ops

BATCH_SIZE = 32

ms.set_context(mode=ms.GRAPH_MODE)


class Classifier(nn.Cell):
    def __init__(self):
        super().__init__()
        self.head = nn.Dense(28 * 28, 10)

    def construct(self, images):
        return self.head(ops.reshape(images, (BATCH_SIZE, 28 * 28)))


net = Classifier()
net.set_inputs(Tensor(shape=[None, 28, 28], dtype=ms.float32))
for size in (BATCH_SIZE, 20):  # the last batch of an epoch is smaller
    print(net(ops.ones((size, 28, 28))).shape)
