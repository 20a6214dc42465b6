# fix: repairs
import mindspore as ms
from mindspore import ops

def totals(x):
    return x.sum(axis=-1, keepdims=True)


op = ops.Custom(totals, lambda s: s[:-1] + (1,), ms.float32, "pyfunc")  # error: MS208
print(op(ops.ones((2, 3), ms.float32)))
