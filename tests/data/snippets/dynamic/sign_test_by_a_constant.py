import mindspore as ms
from mindspore import ops


def same(x):
    return x


ANY_SIZE = -1


def shape_of(shape):
    is_open = shape[0] is None or shape[0] == ANY_SIZE  # silent: MS402
    return shape if is_open else [shape[0], shape[1]]


print(ops.Custom(same, shape_of, ms.float32, "pyfunc")(ops.ones((2, 3), ms.float32)))
