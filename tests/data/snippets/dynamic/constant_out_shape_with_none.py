# fix: repairs
import mindspore as ms
from mindspore import ops

def same(x):
    return x


op = ops.Custom(same, (None, 3), ms.float32, "pyfunc")  # error: MS401
print(op(ops.ones((2, 3), ms.float32)))
