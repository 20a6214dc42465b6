import mindspore as ms
from mindspore import Tensor, nn


class Stem(nn.Cell):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 64, 7, stride=2)
        self.pool = nn.MaxPool2d(2, 2)

    def construct(self, images):
        maps = self.conv(images)
        pooled = self.pool(maps)
        return pooled


net = Stem()
net.set_inputs(Tensor(shape=[None, 3, 224, 224], dtype=ms.float32))
