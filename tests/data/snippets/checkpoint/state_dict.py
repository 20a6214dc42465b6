# releases: 2.10
# run: 2.10 (2.0 has no state_dict)
import mindspore as ms
from mindspore import nn, ops

ms.save_checkpoint(nn.Dense(3, 9).state_dict(), "net.ckpt")
nn.Dense(3, 9).load_state_dict(ms.load_checkpoint("net.ckpt"))
nn.Dense(3, 2).load_state_dict(ms.load_checkpoint("net.ckpt"))  # error: MS871
