# fix: repairs
import mindspore as ms
from mindspore import ops

print(ops.flip(ops.ones((2, 2), ms.float32), dims=1))  # error: MS209
