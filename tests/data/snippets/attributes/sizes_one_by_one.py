# fix: repairs
import mindspore as ms
from mindspore import ops

print(ops.tile(ops.ones((6,), ms.float32), 2, 3))  # error: MS209
