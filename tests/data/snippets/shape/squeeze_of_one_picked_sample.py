import mindspore as ms
from mindspore import nn, ops


class PerImage(nn.Cell):
    def construct(self, scores):
        first = scores[0:1, :, :].squeeze()  # silent: MS514
        pooled = scores[:, :1, :].squeeze()  # information: MS514
        return first + pooled


PerImage()(ops.ones((1, 3, 4), ms.float32)).asnumpy()
