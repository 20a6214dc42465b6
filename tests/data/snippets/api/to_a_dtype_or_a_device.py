# run: 2.0 (later releases have `to`)
import mindspore as ms
from mindspore import Tensor, nn, ops

half, dtype = ms.float16, "cpu"
net = nn.Dense(3, 2)
net.to(half)  # error[2.0]: MS702 "cast a Cell"
net.to(dtype)  # error[2.0]: MS702 "not needed here"
