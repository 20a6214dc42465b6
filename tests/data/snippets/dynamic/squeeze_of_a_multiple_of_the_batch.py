import mindspore as ms
from mindspore import Tensor, nn, ops


class Frames(nn.Cell):
    def construct(self, clips):
        return clips.reshape(-1, 3, 1).squeeze()  # silent: MS409


net = Frames()
net.set_inputs(Tensor(shape=[None, 10, 3], dtype=ms.float32))
print(net(ops.ones((1, 10, 3))).shape)
