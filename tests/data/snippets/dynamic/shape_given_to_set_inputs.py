import mindspore as ms
from mindspore import nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


net = nn.ReLU()
net.set_inputs((None, 2))  # error: MS405
net(ops.ones((2, 2), ms.float32))
