import mindspore as ms
from mindspore import ops

x = ops.ones((2, 3), ms.float32)
if ms.__version__.startswith("2.0"):
    print(ops.transpose(x, (1, 0)))
else:
    print(ops.transpose(x, [1, 0]))  # silent: MS209
