import mindspore as ms
from mindspore import ops


@ms.jit
def rows(x):
    batch, length = x.shape  # warning: MS521 "silently wrong"
    return x * batch * length


print(rows(ops.ones((2, 3, 4))))
