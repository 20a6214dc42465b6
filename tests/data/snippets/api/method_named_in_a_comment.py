import mindspore as ms
from mindspore import Tensor, nn, ops

net = nn.Dense(3, 2)
# net.eval = lambda: net.set_train(False)
phase = "eval"
net.eval()  # error: MS702
