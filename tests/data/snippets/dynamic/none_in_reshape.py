# fix: repairs
import mindspore as ms
from mindspore import ops

print(ops.ones((2, 2), ms.float32).reshape((None, 2)))  # error: MS406
