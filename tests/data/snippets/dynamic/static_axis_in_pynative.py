import mindspore as ms
from mindspore import Tensor, nn, ops

net = nn.ReLU()
net.set_inputs(Tensor(shape=[None, 2], dtype=ms.float32))
net(ops.ones((2, 3), ms.float32))  # error[2.0]: MS405
