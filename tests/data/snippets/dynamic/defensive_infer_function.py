import mindspore as ms
from mindspore import ops

def same(x):
    return x


def shape_of(shape):
    return shape if shape[0] is None or shape[0] < 0 else [shape[0], shape[1]]


print(ops.Custom(same, shape_of, ms.float32, "pyfunc")(ops.ones((2, 3), ms.float32)))
