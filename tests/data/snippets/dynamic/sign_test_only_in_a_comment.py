import mindspore as ms
from mindspore import ops


def same(x):
    return x


def shape_of(shape):
    # Sizes are >= 0.
    return shape if shape[0] is None else [shape[0], shape[1]]  # warning: MS402


print(ops.Custom(same, shape_of, ms.float32, "pyfunc")(ops.ones((2, 3), ms.float32)))
